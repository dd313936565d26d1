# Written by radixlab. Edit it, then run in this folder:  gnuplot cub-by-size.gp
# For another format:  gnuplot -e 'format="pdf"' cub-by-size.gp
set encoding utf8
name = "cub-by-size"
width = 920; height = 756
heading = "Speed-up over the fastest CUB 3.5.0 sort against size"
subheading = "NVIDIA H100 80GB HBM3, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[1] = ["hybrid"]
array colours[1] = ["#d55e00"]
array markers[1] = [7]
legend_top = 734; legend_columns = 1; legend_column = 86
load "legend.gp"

left = 74; right = 438; top = 80; bottom = 330
caption = "u32 keys, uniform"
machine = ""
first_block = 0
array series[1] = [1]
reference_count = 1
array references[1] = [1]
joined = 1
x_label = "size (keys)"; y_label = "speed-up over CUB (×, log scale)"
set xrange [675.588:1.62749e+09]
set logscale x
set xtics ("2^{10}" 1024, "2^{12}" 4096, "2^{14}" 16384, "2^{16}" 65536, "2^{18}" 262144, "2^{20}" 1048576, "2^{22}" 4194304, "2^{24}" 16777216, "2^{26}" 67108864, "2^{28}" 268435456, "2^{30}" 1073741824)
set yrange [0.941623:3.53655]
set logscale y
set ytics ("1" 1, "1.5" 1.5, "2" 2, "3" 3)
load "lines.gp"

left = 534; right = 898; top = 80; bottom = 330
caption = "u64 keys, uniform"
machine = ""
first_block = 1
array series[1] = [1]
reference_count = 1
array references[1] = [1]
joined = 1
x_label = "size (keys)"; y_label = "speed-up over CUB (×, log scale)"
set xrange [675.588:1.62749e+09]
set logscale x
set xtics ("2^{10}" 1024, "2^{12}" 4096, "2^{14}" 16384, "2^{16}" 65536, "2^{18}" 262144, "2^{20}" 1048576, "2^{22}" 4194304, "2^{24}" 16777216, "2^{26}" 67108864, "2^{28}" 268435456, "2^{30}" 1073741824)
set yrange [0.934268:4.16964]
set logscale y
set ytics ("1" 1, "1.5" 1.5, "2" 2, "3" 3)
load "lines.gp"

left = 74; right = 438; top = 414; bottom = 664
caption = "u32+u32 pairs, uniform"
machine = ""
first_block = 2
array series[1] = [1]
reference_count = 1
array references[1] = [1]
joined = 1
x_label = "size (keys)"; y_label = "speed-up over CUB (×, log scale)"
set xrange [704.277:3.90298e+08]
set logscale x
set xtics ("2^{10}" 1024, "2^{12}" 4096, "2^{14}" 16384, "2^{16}" 65536, "2^{18}" 262144, "2^{20}" 1048576, "2^{22}" 4194304, "2^{24}" 16777216, "2^{26}" 67108864, "2^{28}" 268435456)
set yrange [0.941167:3.5727]
set logscale y
set ytics ("1" 1, "1.5" 1.5, "2" 2, "3" 3)
load "lines.gp"

left = 534; right = 898; top = 414; bottom = 664
caption = "u64+u32 pairs, uniform"
machine = ""
first_block = 3
array series[1] = [1]
reference_count = 1
array references[1] = [1]
joined = 1
x_label = "size (keys)"; y_label = "speed-up over CUB (×, log scale)"
set xrange [704.277:3.90298e+08]
set logscale x
set xtics ("2^{10}" 1024, "2^{12}" 4096, "2^{14}" 16384, "2^{16}" 65536, "2^{18}" 262144, "2^{20}" 1048576, "2^{22}" 4194304, "2^{24}" 16777216, "2^{26}" 67108864, "2^{28}" 268435456)
set yrange [0.944042:3.35103]
set logscale y
set ytics ("1" 1, "1.5" 1.5, "2" 2, "3" 3)
load "lines.gp"

unset multiplot
unset output
