# Written by radixlab. Edit it, then run in this folder:  gnuplot segments-cpu.gp
# For another format:  gnuplot -e 'format="pdf"' segments-cpu.gp
set encoding utf8
name = "segments-cpu"
width = 920; height = 260
heading = "CPU sorts by segment layout"
subheading = "NVIDIA H100 80GB HBM3, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[1] = ["parallel"]
array colours[1] = ["#882255"]
array markers[1] = [13]
legend_top = 238; legend_columns = 1; legend_column = 95
load "legend.gp"

left = 187; right = 898; top = 80; bottom = 168
caption = "f32 keys, gaussian"
machine = ""
first_block = 0
array series[1] = [1]
reference_count = 0
array rows[4] = ["rows-32 (n = 2²²)", "rows-1024 (n = 2²²)", "rows-131072 (n = 2²²)", "power-law (n = 2²²)"]
x_label = "throughput (Gkeys/s, log scale)"
set xrange [0.164218:1.39581]
set logscale x
set xtics ("0.2" 0.2, "0.3" 0.3, "0.5" 0.5, "0.7" 0.7, "1" 1)
load "dots.gp"

unset multiplot
unset output
