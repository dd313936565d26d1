# Written by radixlab. Edit it, then run in this folder:  gnuplot cub-distributions.gp
# For another format:  gnuplot -e 'format="pdf"' cub-distributions.gp
set encoding utf8
name = "cub-distributions"
width = 920; height = 1048
heading = "Speed-up over CUB on the distributions"
subheading = "NVIDIA H100 80GB HBM3, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[2] = ["hybrid", "onesweep"]
array colours[2] = ["#d55e00", "#009e73"]
array markers[2] = [7, 5]
legend_top = 1026; legend_columns = 2; legend_column = 113
load "legend.gp"

left = 118; right = 438; top = 80; bottom = 476
caption = "2²⁶ u32 keys"
machine = ""
first_block = 0
array series[2] = [2, 1]
reference_count = 1
array references[1] = [1]
array rows[18] = ["uniform", "gaussian", "and2", "and3", "and5", "zipf", "exponential", "rootdup", "few", "equal", "sorted", "reversed", "nearly-sorted", "staggered", "narrow", "outlier", "morton", "splat"]
x_label = "speed-up over CUB (×, log scale)"
set xrange [0.890033:10.9652]
set logscale x
set xtics ("1" 1, "2" 2, "5" 5, "10" 10)
load "dots.gp"

left = 578; right = 898; top = 80; bottom = 476
caption = "2²⁶ u64 keys"
machine = ""
first_block = 2
array series[2] = [2, 1]
reference_count = 1
array references[1] = [1]
array rows[18] = ["uniform", "gaussian", "and2", "and3", "and5", "zipf", "exponential", "rootdup", "few", "equal", "sorted", "reversed", "nearly-sorted", "staggered", "narrow", "outlier", "morton", "splat"]
x_label = "speed-up over CUB (×, log scale)"
set xrange [0.864662:21.1948]
set logscale x
set xtics ("1" 1, "2" 2, "5" 5, "10" 10, "20" 20)
load "dots.gp"

left = 118; right = 438; top = 560; bottom = 956
caption = "2²⁶ u32+u32 pairs"
machine = ""
first_block = 4
array series[2] = [2, 1]
reference_count = 1
array references[1] = [1]
array rows[18] = ["uniform", "gaussian", "and2", "and3", "and5", "zipf", "exponential", "rootdup", "few", "equal", "sorted", "reversed", "nearly-sorted", "staggered", "narrow", "outlier", "morton", "splat"]
x_label = "speed-up over CUB (×, log scale)"
set xrange [0.776639:12.9563]
set logscale x
set xtics ("1" 1, "2" 2, "5" 5, "10" 10)
load "dots.gp"

left = 578; right = 898; top = 560; bottom = 956
caption = "2²⁶ u64+u32 pairs"
machine = ""
first_block = 6
array series[2] = [2, 1]
reference_count = 1
array references[1] = [1]
array rows[18] = ["uniform", "gaussian", "and2", "and3", "and5", "zipf", "exponential", "rootdup", "few", "equal", "sorted", "reversed", "nearly-sorted", "staggered", "narrow", "outlier", "morton", "splat"]
x_label = "speed-up over CUB (×, log scale)"
set xrange [0.830451:28.266]
set logscale x
set xtics ("1" 1, "2" 2, "5" 5, "10" 10, "20" 20)
load "dots.gp"

unset multiplot
unset output
