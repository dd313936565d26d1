# Written by radixlab. Edit it, then run in this folder:  gnuplot narrow.gp
# For another format:  gnuplot -e 'format="pdf"' narrow.gp
set encoding utf8
name = "narrow"
width = 920; height = 756
heading = "Speed-up over the fastest CUB 3.5.0 sort on keys of 1 and 2 bytes"
subheading = "NVIDIA H100 80GB HBM3, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[1] = ["hybrid"]
array colours[1] = ["#d55e00"]
array markers[1] = [7]
legend_top = 734; legend_columns = 1; legend_column = 86
load "legend.gp"

left = 74; right = 438; top = 80; bottom = 330
caption = "bf16 keys, gaussian"
machine = ""
first_block = 0
array series[1] = [1]
reference_count = 1
array references[1] = [1]
joined = 1
x_label = "size (keys)"; y_label = "speed-up over CUB (×, log scale)"
set xrange [2998.45:1.83347e+08]
set logscale x
set xtics ("2^{12}" 4096, "2^{14}" 16384, "2^{16}" 65536, "2^{18}" 262144, "2^{20}" 1048576, "2^{22}" 4194304, "2^{24}" 16777216, "2^{26}" 67108864)
set yrange [0.871185:4.92127]
set logscale y
set ytics ("1" 1, "1.5" 1.5, "2" 2, "3" 3)
load "lines.gp"

left = 534; right = 898; top = 80; bottom = 330
caption = "u8 keys, uniform"
machine = ""
first_block = 1
array series[1] = [1]
reference_count = 1
array references[1] = [1]
joined = 1
x_label = "size (keys)"; y_label = "speed-up over CUB (×, log scale)"
set xrange [2998.45:1.83347e+08]
set logscale x
set xtics ("2^{12}" 4096, "2^{14}" 16384, "2^{16}" 65536, "2^{18}" 262144, "2^{20}" 1048576, "2^{22}" 4194304, "2^{24}" 16777216, "2^{26}" 67108864)
set yrange [0.813347:7.01847]
set logscale y
set ytics ("1" 1, "1.5" 1.5, "2" 2, "3" 3, "5" 5, "7" 7)
load "lines.gp"

left = 74; right = 438; top = 414; bottom = 664
caption = "bf16+u32 pairs, gaussian"
machine = ""
first_block = 2
array series[1] = [1]
reference_count = 1
array references[1] = [1]
joined = 1
x_label = "size (keys)"; y_label = "speed-up over CUB (×, log scale)"
set xrange [2998.45:1.83347e+08]
set logscale x
set xtics ("2^{12}" 4096, "2^{14}" 16384, "2^{16}" 65536, "2^{18}" 262144, "2^{20}" 1048576, "2^{22}" 4194304, "2^{24}" 16777216, "2^{26}" 67108864)
set yrange [0.615919:3.36867]
set logscale y
set ytics ("0.7" 0.7, "1" 1, "1.5" 1.5, "2" 2, "3" 3)
load "lines.gp"

left = 534; right = 898; top = 414; bottom = 664
caption = "u8+u32 pairs, uniform"
machine = ""
first_block = 3
array series[1] = [1]
reference_count = 1
array references[1] = [1]
joined = 1
x_label = "size (keys)"; y_label = "speed-up over CUB (×, log scale)"
set xrange [2998.45:1.83347e+08]
set logscale x
set xtics ("2^{12}" 4096, "2^{14}" 16384, "2^{16}" 65536, "2^{18}" 262144, "2^{20}" 1048576, "2^{22}" 4194304, "2^{24}" 16777216, "2^{26}" 67108864)
set yrange [0.581153:3.33219]
set logscale y
set ytics ("0.7" 0.7, "1" 1, "1.5" 1.5, "2" 2, "3" 3)
load "lines.gp"

unset multiplot
unset output
