# Written by radixlab. Edit it, then run in this folder:  gnuplot cub-adversarial.gp
# For another format:  gnuplot -e 'format="pdf"' cub-adversarial.gp
set encoding utf8
name = "cub-adversarial"
width = 920; height = 476
heading = "Speed-up over the fastest CUB 3.5.0 sort on the adversarial inputs"
subheading = "NVIDIA H100 80GB HBM3, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[1] = ["hybrid"]
array colours[1] = ["#d55e00"]
array markers[1] = [7]
legend_top = 454; legend_columns = 1; legend_column = 86
load "legend.gp"

left = 114; right = 438; top = 80; bottom = 190
caption = "2²⁶ u32 keys"
machine = ""
first_block = 0
array series[1] = [1]
reference_count = 1
array references[1] = [1]
array rows[5] = ["half-equal", "long-prefix", "nested", "overfull", "tiny-buckets"]
x_label = "speed-up over CUB (×, log scale)"
set xrange [0.625:2.3852]
set logscale x
set xtics ("0.7" 0.7, "1" 1, "1.5" 1.5, "2" 2)
load "dots.gp"

left = 574; right = 898; top = 80; bottom = 190
caption = "2²⁶ u64 keys"
machine = ""
first_block = 1
array series[1] = [1]
reference_count = 1
array references[1] = [1]
array rows[5] = ["half-equal", "long-prefix", "nested", "overfull", "tiny-buckets"]
x_label = "speed-up over CUB (×, log scale)"
set xrange [0.625:4.268]
set logscale x
set xtics ("0.7" 0.7, "1" 1, "1.5" 1.5, "2" 2, "3" 3)
load "dots.gp"

left = 114; right = 438; top = 274; bottom = 384
caption = "2²⁶ u32+u32 pairs"
machine = ""
first_block = 2
array series[1] = [1]
reference_count = 1
array references[1] = [1]
array rows[5] = ["half-equal", "long-prefix", "nested", "overfull", "tiny-buckets"]
x_label = "speed-up over CUB (×, log scale)"
set xrange [0.625:2.20667]
set logscale x
set xtics ("0.7" 0.7, "1" 1, "1.5" 1.5, "2" 2)
load "dots.gp"

left = 574; right = 898; top = 274; bottom = 384
caption = "2²⁶ u64+u32 pairs"
machine = ""
first_block = 3
array series[1] = [1]
reference_count = 1
array references[1] = [1]
array rows[5] = ["half-equal", "long-prefix", "nested", "overfull", "tiny-buckets"]
x_label = "speed-up over CUB (×, log scale)"
set xrange [0.625:4.45702]
set logscale x
set xtics ("0.7" 0.7, "1" 1, "1.5" 1.5, "2" 2, "3" 3)
load "dots.gp"

unset multiplot
unset output
