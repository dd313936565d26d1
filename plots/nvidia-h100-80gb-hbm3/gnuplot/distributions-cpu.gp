# Written by radixlab. Edit it, then run in this folder:  gnuplot distributions-cpu.gp
# For another format:  gnuplot -e 'format="pdf"' distributions-cpu.gp
set encoding utf8
name = "distributions-cpu"
width = 920; height = 712
heading = "CPU sorts by distribution"
subheading = "NVIDIA H100 80GB HBM3, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[4] = ["parallel", "serial", "vqsort", "ips4o"]
array colours[4] = ["#882255", "#999933", "#117733", "#44aa99"]
array markers[4] = [13, 15, 6, 10]
legend_top = 690; legend_columns = 4; legend_column = 95
load "legend.gp"

left = 118; right = 438; top = 80; bottom = 620
caption = "2²⁴ u32 keys"
machine = ""
first_block = 0
array series[4] = [4, 3, 2, 1]
reference_count = 0
array rows[18] = ["uniform", "gaussian", "and2", "and3", "and5", "zipf", "exponential", "rootdup", "few", "equal", "sorted", "reversed", "nearly-sorted", "staggered", "narrow", "outlier", "morton", "splat"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [0.0187692:33.2344]
set logscale x
set xtics ("0.03" 0.03, "0.1" 0.1, "0.3" 0.3, "1" 1, "3" 3, "10" 10, "30" 30)
load "dots.gp"

left = 578; right = 898; top = 80; bottom = 620
caption = "2²⁴ u64 keys"
machine = ""
first_block = 4
array series[4] = [4, 3, 2, 1]
reference_count = 0
array rows[18] = ["uniform", "gaussian", "and2", "and3", "and5", "zipf", "exponential", "rootdup", "few", "equal", "sorted", "reversed", "nearly-sorted", "staggered", "narrow", "outlier", "morton", "splat"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [0.00658525:14.4867]
set logscale x
set xtics ("0.01" 0.01, "0.03" 0.03, "0.1" 0.1, "0.3" 0.3, "1" 1, "3" 3, "10" 10)
load "dots.gp"

unset multiplot
unset output
