# Written by radixlab. Edit it, then run in this folder:  gnuplot heat-hybrid.gp
# For another format:  gnuplot -e 'format="pdf"' heat-hybrid.gp
set encoding utf8
name = "heat-hybrid"
width = 920; height = 378
heading = "Block size against array size: hybrid (% of the best speed)"
subheading = "NVIDIA H200, Intel(R) Xeon(R) Processor"
load "style.gp"

left = 74; right = 898; top = 80; bottom = 308
caption = "u32 keys, uniform"
machine = ""
first_block = 0
array rows[6] = ["32", "64", "128", "256", "512", "1024"]
array columns[4] = ["2¹⁴", "2¹⁸", "2²²", "2²⁶"]
x_label = "size (keys)"; y_label = "block size (threads)"
load "heat.gp"

unset multiplot
unset output
