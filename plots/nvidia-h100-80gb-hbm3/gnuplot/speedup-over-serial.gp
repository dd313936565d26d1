# Written by radixlab. Edit it, then run in this folder:  gnuplot speedup-over-serial.gp
# For another format:  gnuplot -e 'format="pdf"' speedup-over-serial.gp
set encoding utf8
name = "speedup-over-serial"
width = 920; height = 778
heading = "Speed-up over serial against size"
subheading = "NVIDIA H100 80GB HBM3, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[9] = ["hybrid", "onesweep", "bitwise", "naive", "cub", "cub64", "cub-merge", "thrust", "thrust-cached"]
array colours[9] = ["#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#0072b2", "#332288", "#000000", "#777777"]
array markers[9] = [7, 5, 9, 11, 4, 12, 8, 2, 1]
legend_top = 734; legend_columns = 6; legend_column = 134
load "legend.gp"

left = 74; right = 438; top = 80; bottom = 330
caption = "u32 keys, uniform, call against call"
machine = ""
first_block = 0
array series[9] = [9, 8, 7, 6, 5, 4, 3, 2, 1]
reference_count = 1
array references[1] = [1]
joined = 1
x_label = "size (keys)"; y_label = "speed-up (×, log scale)"
set xrange [765.363:2.24467e+07]
set logscale x
set xtics ("2^{10}" 1024, "2^{12}" 4096, "2^{14}" 16384, "2^{16}" 65536, "2^{18}" 262144, "2^{20}" 1048576, "2^{22}" 4194304, "2^{24}" 16777216)
set yrange [0.0781515:2942.45]
set logscale y
set ytics ("0.1" 0.1, "0.3" 0.3, "1" 1, "3" 3, "10" 10, "30" 30, "100" 100, "300" 300, "1000" 1000)
load "lines.gp"

left = 534; right = 898; top = 80; bottom = 330
caption = "u32 keys, uniform, with transfers"
machine = ""
first_block = 9
array series[9] = [9, 8, 7, 6, 5, 4, 3, 2, 1]
reference_count = 1
array references[1] = [1]
joined = 1
x_label = "size (keys)"; y_label = "speed-up (×, log scale)"
set xrange [765.363:2.24467e+07]
set logscale x
set xtics ("2^{10}" 1024, "2^{12}" 4096, "2^{14}" 16384, "2^{16}" 65536, "2^{18}" 262144, "2^{20}" 1048576, "2^{22}" 4194304, "2^{24}" 16777216)
set yrange [0.0802278:223.374]
set logscale y
set ytics ("0.1" 0.1, "0.3" 0.3, "1" 1, "3" 3, "10" 10, "30" 30, "100" 100)
load "lines.gp"

left = 74; right = 438; top = 414; bottom = 664
caption = "u64 keys, uniform, call against call"
machine = ""
first_block = 18
array series[6] = [9, 8, 7, 6, 5, 1]
reference_count = 1
array references[1] = [1]
joined = 1
x_label = "size (keys)"; y_label = "speed-up (×, log scale)"
set xrange [831.746:1.29095e+06]
set logscale x
set xtics ("2^{10}" 1024, "2^{11}" 2048, "2^{12}" 4096, "2^{13}" 8192, "2^{14}" 16384, "2^{15}" 32768, "2^{16}" 65536, "2^{17}" 131072, "2^{18}" 262144, "2^{19}" 524288, "2^{20}" 1048576)
set yrange [0.682527:3044.27]
set logscale y
set ytics ("1" 1, "3" 3, "10" 10, "30" 30, "100" 100, "300" 300, "1000" 1000, "3000" 3000)
load "lines.gp"

left = 534; right = 898; top = 414; bottom = 664
caption = "u64 keys, uniform, with transfers"
machine = ""
first_block = 24
array series[6] = [9, 8, 7, 6, 5, 1]
reference_count = 1
array references[1] = [1]
joined = 1
x_label = "size (keys)"; y_label = "speed-up (×, log scale)"
set xrange [831.746:1.29095e+06]
set logscale x
set xtics ("2^{10}" 1024, "2^{11}" 2048, "2^{12}" 4096, "2^{13}" 8192, "2^{14}" 16384, "2^{15}" 32768, "2^{16}" 65536, "2^{17}" 131072, "2^{18}" 262144, "2^{19}" 524288, "2^{20}" 1048576)
set yrange [0.59229:325.601]
set logscale y
set ytics ("1" 1, "2" 2, "5" 5, "10" 10, "20" 20, "50" 50, "100" 100, "200" 200)
load "lines.gp"

unset multiplot
unset output
