# Written by radixlab. Edit it, then run in this folder:  gnuplot types-cpu.gp
# For another format:  gnuplot -e 'format="pdf"' types-cpu.gp
set encoding utf8
name = "types-cpu"
width = 920; height = 436
heading = "CPU sorts by key and value type"
subheading = "NVIDIA H100 80GB HBM3, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[4] = ["parallel", "serial", "vqsort (unstable)", "ips4o (unstable)"]
array colours[4] = ["#882255", "#999933", "#117733", "#44aa99"]
array markers[4] = [13, 15, 6, 10]
legend_top = 414; legend_columns = 4; legend_column = 156
load "legend.gp"

left = 125; right = 898; top = 80; bottom = 344
caption = "2²⁴ keys, uniform"
machine = ""
first_block = 0
array series[4] = [4, 3, 2, 1]
reference_count = 0
array rows[12] = ["u32 keys", "u64 keys", "f32 keys", "f64 keys", "i32 keys", "i64 keys", "u32+u32 pairs", "u64+u32 pairs", "f32+u32 pairs", "f64+u32 pairs", "i32+u32 pairs", "i64+u32 pairs"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [0.0295424:2.13902]
set logscale x
set xtics ("0.03" 0.03, "0.05" 0.05, "0.07" 0.07, "0.1" 0.1, "0.15" 0.15, "0.2" 0.2, "0.3" 0.3, "0.5" 0.5, "0.7" 0.7, "1" 1, "1.5" 1.5, "2" 2)
load "dots.gp"

unset multiplot
unset output
