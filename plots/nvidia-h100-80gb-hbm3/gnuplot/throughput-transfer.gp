# Written by radixlab. Edit it, then run in this folder:  gnuplot throughput-transfer.gp
# For another format:  gnuplot -e 'format="pdf"' throughput-transfer.gp
set encoding utf8
name = "throughput-transfer"
width = 920; height = 534
heading = "Throughput against size, transfer scope"
subheading = "NVIDIA H100 80GB HBM3, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[9] = ["hybrid", "onesweep", "bitwise", "naive", "cub", "cub64", "cub-merge", "thrust", "thrust-cached"]
array colours[9] = ["#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#0072b2", "#332288", "#000000", "#777777"]
array markers[9] = [7, 5, 9, 11, 4, 12, 8, 2, 1]
legend_top = 490; legend_columns = 6; legend_column = 134
load "legend.gp"

left = 74; right = 438; top = 80; bottom = 420
caption = "u32 keys, uniform"
machine = ""
first_block = 0
array series[9] = [9, 8, 7, 6, 5, 4, 3, 2, 1]
reference_count = 0
joined = 1
x_label = "size (keys)"; y_label = "throughput (Gkeys/s, log scale)"
set xrange [734.185:9.35997e+07]
set logscale x
set xtics ("2^{10}" 1024, "2^{12}" 4096, "2^{14}" 16384, "2^{16}" 65536, "2^{18}" 262144, "2^{20}" 1048576, "2^{22}" 4194304, "2^{24}" 16777216, "2^{26}" 67108864)
set yrange [0.0050562:8.27744]
set logscale y
set ytics ("0.01" 0.01, "0.02" 0.02, "0.05" 0.05, "0.1" 0.1, "0.2" 0.2, "0.5" 0.5, "1" 1, "2" 2, "5" 5)
load "lines.gp"

left = 534; right = 898; top = 80; bottom = 420
caption = "u64 keys, uniform"
machine = ""
first_block = 9
array series[6] = [9, 8, 7, 6, 5, 1]
reference_count = 0
joined = 1
x_label = "size (keys)"; y_label = "throughput (Gkeys/s, log scale)"
set xrange [734.185:9.35997e+07]
set logscale x
set xtics ("2^{10}" 1024, "2^{12}" 4096, "2^{14}" 16384, "2^{16}" 65536, "2^{18}" 262144, "2^{20}" 1048576, "2^{22}" 4194304, "2^{24}" 16777216, "2^{26}" 67108864)
set yrange [0.018329:3.57418]
set logscale y
set ytics ("0.02" 0.02, "0.05" 0.05, "0.1" 0.1, "0.2" 0.2, "0.5" 0.5, "1" 1, "2" 2)
load "lines.gp"

unset multiplot
unset output
