# Written by radixlab. Edit it, then run in this folder:  gnuplot workloads-gpu.gp
# For another format:  gnuplot -e 'format="pdf"' workloads-gpu.gp
set encoding utf8
name = "workloads-gpu"
width = 920; height = 436
heading = "GPU sorts by workload"
subheading = "NVIDIA H100 80GB HBM3, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[3] = ["hybrid", "cub", "cub64"]
array colours[3] = ["#d55e00", "#56b4e9", "#0072b2"]
array markers[3] = [7, 4, 12]
legend_top = 414; legend_columns = 3; legend_column = 86
load "legend.gp"

left = 106; right = 438; top = 80; bottom = 344
caption = "2²⁷ keys"
machine = ""
first_block = 0
array series[3] = [3, 2, 1]
reference_count = 0
array rows[12] = ["logits", "activations", "scores", "nullable", "experts", "cells", "morton", "tokens", "edges", "bursts", "coo", "splat"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [14.1144:303.31]
set logscale x
set xtics ("20" 20, "50" 50, "100" 100, "200" 200)
load "dots.gp"

left = 566; right = 898; top = 80; bottom = 344
caption = "2²⁷ keys with u32 values"
machine = ""
first_block = 3
array series[3] = [3, 2, 1]
reference_count = 0
array rows[12] = ["logits", "activations", "scores", "nullable", "experts", "cells", "morton", "tokens", "edges", "bursts", "coo", "splat"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [10.5329:141.584]
set logscale x
set xtics ("20" 20, "50" 50, "100" 100)
load "dots.gp"

unset multiplot
unset output
