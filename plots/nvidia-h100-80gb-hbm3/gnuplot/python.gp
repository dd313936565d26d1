# Written by radixlab. Edit it, then run in this folder:  gnuplot python.gp
# For another format:  gnuplot -e 'format="pdf"' python.gp
set encoding utf8
name = "python"
width = 920; height = 756
heading = "Speed-up over torch from Python"
subheading = "NVIDIA H100 80GB HBM3, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[1] = ["radixlab"]
array colours[1] = ["#d55e00"]
array markers[1] = [5]
legend_top = 734; legend_columns = 1; legend_column = 99
load "legend.gp"

left = 74; right = 438; top = 80; bottom = 330
caption = "torch.sort, f32 keys"
machine = ""
first_block = 0
array series[1] = [1]
reference_count = 1
array references[1] = [1]
joined = 1
x_label = "size (keys)"; y_label = "speed-up (×, log scale)"
set xrange [359.538:9.55664e+07]
set logscale x
set xtics ("2^{10}" 1024, "2^{12}" 4096, "2^{14}" 16384, "2^{16}" 65536, "2^{18}" 262144, "2^{20}" 1048576, "2^{22}" 4194304, "2^{24}" 16777216, "2^{26}" 67108864)
set yrange [0.625:4.20955]
set logscale y
set ytics ("0.7" 0.7, "1" 1, "1.5" 1.5, "2" 2, "3" 3)
load "lines.gp"

left = 534; right = 898; top = 80; bottom = 330
caption = "torch.sort, i64 keys"
machine = ""
first_block = 1
array series[1] = [1]
reference_count = 1
array references[1] = [1]
joined = 1
x_label = "size (keys)"; y_label = "speed-up (×, log scale)"
set xrange [359.538:9.55664e+07]
set logscale x
set xtics ("2^{10}" 1024, "2^{12}" 4096, "2^{14}" 16384, "2^{16}" 65536, "2^{18}" 262144, "2^{20}" 1048576, "2^{22}" 4194304, "2^{24}" 16777216, "2^{26}" 67108864)
set yrange [0.933164:4.27445]
set logscale y
set ytics ("1" 1, "1.5" 1.5, "2" 2, "3" 3)
load "lines.gp"

left = 74; right = 438; top = 414; bottom = 664
caption = "torch.sort, bf16 keys"
machine = ""
first_block = 2
array series[1] = [1]
reference_count = 1
array references[1] = [1]
joined = 1
x_label = "size (keys)"; y_label = "speed-up (×, log scale)"
set xrange [359.538:9.55664e+07]
set logscale x
set xtics ("2^{10}" 1024, "2^{12}" 4096, "2^{14}" 16384, "2^{16}" 65536, "2^{18}" 262144, "2^{20}" 1048576, "2^{22}" 4194304, "2^{24}" 16777216, "2^{26}" 67108864)
set yrange [0.625:3.1617]
set logscale y
set ytics ("0.7" 0.7, "1" 1, "1.5" 1.5, "2" 2, "3" 3)
load "lines.gp"

left = 534; right = 898; top = 414; bottom = 664
caption = "torch.sort, u8 keys"
machine = ""
first_block = 3
array series[1] = [1]
reference_count = 1
array references[1] = [1]
joined = 1
x_label = "size (keys)"; y_label = "speed-up (×, log scale)"
set xrange [359.538:9.55664e+07]
set logscale x
set xtics ("2^{10}" 1024, "2^{12}" 4096, "2^{14}" 16384, "2^{16}" 65536, "2^{18}" 262144, "2^{20}" 1048576, "2^{22}" 4194304, "2^{24}" 16777216, "2^{26}" 67108864)
set yrange [0.625:3.21467]
set logscale y
set ytics ("0.7" 0.7, "1" 1, "1.5" 1.5, "2" 2, "3" 3)
load "lines.gp"

unset multiplot
unset output
