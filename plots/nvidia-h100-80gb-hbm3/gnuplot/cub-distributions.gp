# Written by radixlab. Edit it, then run in this folder:  gnuplot cub-distributions.gp
# For another format:  gnuplot -e 'format="pdf"' cub-distributions.gp
set encoding utf8
name = "cub-distributions"
width = 920; height = 1048
heading = "Speed-up over the fastest CUB 3.5.0 sort on the distributions"
subheading = "NVIDIA H100 80GB HBM3, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[1] = ["hybrid"]
array colours[1] = ["#d55e00"]
array markers[1] = [7]
legend_top = 1026; legend_columns = 1; legend_column = 86
load "legend.gp"

left = 118; right = 438; top = 80; bottom = 476
caption = "2²⁶ u32 keys"
machine = ""
first_block = 0
array series[1] = [1]
reference_count = 1
array references[1] = [1]
array rows[18] = ["uniform", "gaussian", "and2", "and3", "and5", "zipf", "exponential", "rootdup", "few", "equal", "sorted", "reversed", "nearly-sorted", "staggered", "narrow", "outlier", "morton", "splat"]
x_label = "speed-up over CUB (×, log scale)"
set xrange [0.903731:8.37875]
set logscale x
set xtics ("1" 1, "2" 2, "5" 5)
load "dots.gp"

left = 578; right = 898; top = 80; bottom = 476
caption = "2²⁶ u64 keys"
machine = ""
first_block = 1
array series[1] = [1]
reference_count = 1
array references[1] = [1]
array rows[18] = ["uniform", "gaussian", "and2", "and3", "and5", "zipf", "exponential", "rootdup", "few", "equal", "sorted", "reversed", "nearly-sorted", "staggered", "narrow", "outlier", "morton", "splat"]
x_label = "speed-up over CUB (×, log scale)"
set xrange [0.876617:15.8851]
set logscale x
set xtics ("1" 1, "2" 2, "5" 5, "10" 10)
load "dots.gp"

left = 118; right = 438; top = 560; bottom = 956
caption = "2²⁶ u32+u32 pairs"
machine = ""
first_block = 2
array series[1] = [1]
reference_count = 1
array references[1] = [1]
array rows[18] = ["uniform", "gaussian", "and2", "and3", "and5", "zipf", "exponential", "rootdup", "few", "equal", "sorted", "reversed", "nearly-sorted", "staggered", "narrow", "outlier", "morton", "splat"]
x_label = "speed-up over CUB (×, log scale)"
set xrange [0.888842:11.8764]
set logscale x
set xtics ("1" 1, "2" 2, "5" 5, "10" 10)
load "dots.gp"

left = 578; right = 898; top = 560; bottom = 956
caption = "2²⁶ u64+u32 pairs"
machine = ""
first_block = 3
array series[1] = [1]
reference_count = 1
array references[1] = [1]
array rows[18] = ["uniform", "gaussian", "and2", "and3", "and5", "zipf", "exponential", "rootdup", "few", "equal", "sorted", "reversed", "nearly-sorted", "staggered", "narrow", "outlier", "morton", "splat"]
x_label = "speed-up over CUB (×, log scale)"
set xrange [0.862409:22.3884]
set logscale x
set xtics ("1" 1, "2" 2, "5" 5, "10" 10, "20" 20)
load "dots.gp"

unset multiplot
unset output
