# Written by radixlab. Edit it, then run in this folder:  gnuplot distributions-cpu.gp
# For another format:  gnuplot -e 'format="pdf"' distributions-cpu.gp
set encoding utf8
name = "distributions-cpu"
width = 920; height = 568
heading = "CPU sorts by distribution"
subheading = "NVIDIA H100 80GB HBM3, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[3] = ["parallel", "vqsort (unstable)", "ips4o (unstable)"]
array colours[3] = ["#882255", "#117733", "#44aa99"]
array markers[3] = [13, 6, 10]
legend_top = 546; legend_columns = 3; legend_column = 156
load "legend.gp"

left = 118; right = 438; top = 80; bottom = 476
caption = "2²² u32 keys"
machine = ""
first_block = 0
array series[3] = [3, 2, 1]
reference_count = 0
array rows[18] = ["uniform", "gaussian", "and2", "and3", "and5", "zipf", "exponential", "rootdup", "few", "equal", "sorted", "reversed", "nearly-sorted", "staggered", "narrow", "outlier", "morton", "splat"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [0.0408399:5.28083]
set logscale x
set xtics ("0.05" 0.05, "0.1" 0.1, "0.2" 0.2, "0.5" 0.5, "1" 1, "2" 2, "5" 5)
load "dots.gp"

left = 578; right = 898; top = 80; bottom = 476
caption = "2²² u64 keys"
machine = ""
first_block = 3
array series[3] = [3, 2, 1]
reference_count = 0
array rows[18] = ["uniform", "gaussian", "and2", "and3", "and5", "zipf", "exponential", "rootdup", "few", "equal", "sorted", "reversed", "nearly-sorted", "staggered", "narrow", "outlier", "morton", "splat"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [0.0475547:3.89636]
set logscale x
set xtics ("0.05" 0.05, "0.1" 0.1, "0.2" 0.2, "0.5" 0.5, "1" 1, "2" 2)
load "dots.gp"

unset multiplot
unset output
