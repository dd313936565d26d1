# Written by radixlab. Edit it, then run in this folder:  gnuplot workloads-cpu.gp
# For another format:  gnuplot -e 'format="pdf"' workloads-cpu.gp
set encoding utf8
name = "workloads-cpu"
width = 920; height = 436
heading = "CPU sorts by workload"
subheading = "NVIDIA H200, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[2] = ["parallel", "vqsort (unstable)"]
array colours[2] = ["#882255", "#117733"]
array markers[2] = [13, 6]
legend_top = 414; legend_columns = 2; legend_column = 156
load "legend.gp"

left = 106; right = 438; top = 80; bottom = 344
caption = "2²⁴ keys"
machine = ""
first_block = 0
array series[2] = [2, 1]
reference_count = 0
array rows[12] = ["logits", "activations", "scores", "nullable", "experts", "cells", "morton", "tokens", "edges", "bursts", "coo", "splat"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [0.0451838:0.75581]
set logscale x
set xtics ("0.05" 0.05, "0.1" 0.1, "0.2" 0.2, "0.5" 0.5)
load "dots.gp"

left = 566; right = 898; top = 80; bottom = 344
caption = "2²⁴ keys with u32 values"
machine = ""
first_block = 2
array series[1] = [1]
reference_count = 0
array rows[12] = ["logits", "activations", "scores", "nullable", "experts", "cells", "morton", "tokens", "edges", "bursts", "coo", "splat"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [0.0383058:0.33112]
set logscale x
set xtics ("0.05" 0.05, "0.07" 0.07, "0.1" 0.1, "0.15" 0.15, "0.2" 0.2, "0.3" 0.3)
load "dots.gp"

unset multiplot
unset output
