# Written by radixlab. Edit it, then run in this folder:  gnuplot transfers.gp
# For another format:  gnuplot -e 'format="pdf"' transfers.gp
set encoding utf8
name = "transfers"
width = 920; height = 284
heading = "What transfers cost"
subheading = "NVIDIA H200, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[9] = ["hybrid", "onesweep", "bitwise", "naive", "cub", "cub64", "cub-merge", "thrust", "thrust-cached"]
array colours[9] = ["#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#0072b2", "#332288", "#000000", "#777777"]
array markers[9] = [7, 5, 9, 11, 4, 12, 8, 2, 1]
legend_top = 240; legend_columns = 6; legend_column = 134
load "legend.gp"

left = 82; right = 898; top = 80; bottom = 170
caption = "2²⁶ u32 keys, uniform"
machine = ""
first_block = 0
array series[9] = [9, 8, 7, 6, 5, 4, 3, 2, 1]
reference_count = 0
array rows[3] = ["device", "call", "transfer"]
x_label = "time (ms, log scale)"
set xrange [0.626655:27.461]
set logscale x
set xtics ("0.7" 0.7, "1" 1, "1.5" 1.5, "2" 2, "3" 3, "5" 5, "7" 7, "10" 10, "15" 15, "20" 20)
load "dots.gp"

unset multiplot
unset output
