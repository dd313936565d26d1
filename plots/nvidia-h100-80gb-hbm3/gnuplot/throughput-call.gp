# Written by radixlab. Edit it, then run in this folder:  gnuplot throughput-call.gp
# For another format:  gnuplot -e 'format="pdf"' throughput-call.gp
set encoding utf8
name = "throughput-call"
width = 920; height = 556
heading = "Throughput against size, call scope"
subheading = "NVIDIA H100 80GB HBM3, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[15] = ["hybrid", "onesweep", "bitwise", "naive", "cub", "cub64", "cub-merge", "thrust", "thrust-cached", "parallel", "serial", "serial-decimal", "vqsort (unstable)", "ips4o (unstable)", "qsort (unstable)"]
array colours[15] = ["#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#0072b2", "#332288", "#000000", "#777777", "#882255", "#999933", "#cc6677", "#117733", "#44aa99", "#aa4499"]
array markers[15] = [7, 5, 9, 11, 4, 12, 8, 2, 1, 13, 15, 14, 6, 10, 3]
legend_top = 490; legend_columns = 5; legend_column = 156
load "legend.gp"

left = 74; right = 438; top = 80; bottom = 420
caption = "u32 keys, uniform"
machine = ""
first_block = 0
array series[15] = [15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1]
reference_count = 0
joined = 1
x_label = "size (keys)"; y_label = "throughput (Gkeys/s, log scale)"
set xrange [734.185:9.35997e+07]
set logscale x
set xtics ("2^{10}" 1024, "2^{12}" 4096, "2^{14}" 16384, "2^{16}" 65536, "2^{18}" 262144, "2^{20}" 1048576, "2^{22}" 4194304, "2^{24}" 16777216, "2^{26}" 67108864)
set yrange [0.00337242:132.297]
set logscale y
set ytics ("0.01" 0.01, "0.03" 0.03, "0.1" 0.1, "0.3" 0.3, "1" 1, "3" 3, "10" 10, "30" 30, "100" 100)
load "lines.gp"

left = 534; right = 898; top = 80; bottom = 420
caption = "u64 keys, uniform"
machine = ""
first_block = 15
array series[12] = [15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 1]
reference_count = 0
joined = 1
x_label = "size (keys)"; y_label = "throughput (Gkeys/s, log scale)"
set xrange [734.185:9.35997e+07]
set logscale x
set xtics ("2^{10}" 1024, "2^{12}" 4096, "2^{14}" 16384, "2^{16}" 65536, "2^{18}" 262144, "2^{20}" 1048576, "2^{22}" 4194304, "2^{24}" 16777216, "2^{26}" 67108864)
set yrange [0.0022184:67.349]
set logscale y
set ytics ("0.003" 0.003, "0.01" 0.01, "0.03" 0.03, "0.1" 0.1, "0.3" 0.3, "1" 1, "3" 3, "10" 10, "30" 30)
load "lines.gp"

unset multiplot
unset output
