# Written by radixlab. Edit it, then run in this folder:  gnuplot ladder.gp
# For another format:  gnuplot -e 'format="pdf"' ladder.gp
set encoding utf8
name = "ladder"
width = 920; height = 282
heading = "The ladder of GPU sorts"
subheading = "NVIDIA H200, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[5] = ["hybrid", "onesweep", "bitwise", "naive", "cub64"]
array colours[5] = ["#d55e00", "#009e73", "#cc79a7", "#e69f00", "#0072b2"]
array markers[5] = [7, 5, 9, 11, 12]
legend_top = 260; legend_columns = 5; legend_column = 113
load "legend.gp"

left = 100; right = 438; top = 80; bottom = 190
caption = "2²⁸ u32 keys, uniform"
machine = ""
first_block = 0
array series[5] = [5, 4, 3, 2, 1]
reference_count = 1
array references[1] = [531.968]
array rows[5] = ["naive", "bitwise", "onesweep", "hybrid", "cub64"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [4.1701:670.13]
set logscale x
set xtics ("5" 5, "10" 10, "20" 20, "50" 50, "100" 100, "200" 200, "500" 500)
load "dots.gp"

left = 560; right = 898; top = 80; bottom = 190
caption = "2²⁶ u64 keys, uniform"
machine = ""
first_block = 5
array series[5] = [5, 4, 3, 2, 1]
reference_count = 1
array references[1] = [265.984]
array rows[5] = ["naive", "bitwise", "onesweep", "hybrid", "cub64"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [0.460676:360.043]
set logscale x
set xtics ("1" 1, "3" 3, "10" 10, "30" 30, "100" 100, "300" 300)
load "dots.gp"

unset multiplot
unset output
