# Written by radixlab. Edit it, then run in this folder:  gnuplot mirror.gp
# For another format:  gnuplot -e 'format="pdf"' mirror.gp
set encoding utf8
name = "mirror"
width = 920; height = 520
heading = "Ways to mirror an array of records"
subheading = "NVIDIA H100 80GB HBM3, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[6] = ["reverse", "copy", "thrust-reverse", "thrust-gather", "sort-by-id", "serial-reverse"]
array colours[6] = ["#d55e00", "#777777", "#0072b2", "#56b4e9", "#009e73", "#999933"]
array markers[6] = [13, 4, 6, 8, 11, 3]
legend_top = 498; legend_columns = 6; legend_column = 136
load "legend.gp"

left = 162; right = 438; top = 80; bottom = 212
caption = "1.00 GiB of 8-byte records"
machine = ""
first_block = 0
array series[6] = [6, 5, 4, 3, 2, 1]
reference_count = 1
array references[1] = [3007.75]
array rows[6] = ["copy", "reverse", "thrust-gather", "thrust-reverse", "sort-by-id", "serial-reverse (call)"]
x_label = "read and written (GB/s)"
set xrange [0:3173.01]
unset logscale x
set xtics ("0" 0, "1000" 1000, "2000" 2000, "3000" 3000)
load "dots.gp"

left = 622; right = 898; top = 80; bottom = 212
caption = "1.00 GiB of 16-byte records"
machine = ""
first_block = 6
array series[6] = [6, 5, 4, 3, 2, 1]
reference_count = 1
array references[1] = [3007.75]
array rows[6] = ["copy", "thrust-gather", "reverse", "thrust-reverse", "sort-by-id", "serial-reverse (call)"]
x_label = "read and written (GB/s)"
set xrange [0:3178.49]
unset logscale x
set xtics ("0" 0, "1000" 1000, "2000" 2000, "3000" 3000)
load "dots.gp"

left = 162; right = 438; top = 296; bottom = 428
caption = "1.00 GiB of 32-byte records"
machine = ""
first_block = 12
array series[6] = [6, 5, 4, 3, 2, 1]
reference_count = 1
array references[1] = [3007.75]
array rows[6] = ["copy", "reverse", "thrust-gather", "thrust-reverse", "sort-by-id", "serial-reverse (call)"]
x_label = "read and written (GB/s)"
set xrange [0:3173.37]
unset logscale x
set xtics ("0" 0, "1000" 1000, "2000" 2000, "3000" 3000)
load "dots.gp"

unset multiplot
unset output
