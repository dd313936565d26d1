# Written by radixlab. Edit it, then run in this folder:  gnuplot thrust-allocations.gp
# For another format:  gnuplot -e 'format="pdf"' thrust-allocations.gp
set encoding utf8
name = "thrust-allocations"
width = 920; height = 512
heading = "What Thrust\047s allocations cost"
subheading = "NVIDIA H200, Intel(R) Xeon(R) Processor"
load "style.gp"

array names[1] = ["thrust"]
array colours[1] = ["#000000"]
array markers[1] = [2]
legend_top = 490; legend_columns = 1; legend_column = 83
load "legend.gp"

left = 74; right = 438; top = 80; bottom = 420
caption = "u32 keys, uniform, device"
machine = ""
first_block = 0
array series[1] = [1]
reference_count = 1
array references[1] = [1]
joined = 1
x_label = "size (keys)"; y_label = "time over thrust-cached\047s (×)"
set xrange [704.277:3.90298e+08]
set logscale x
set xtics ("2^{10}" 1024, "2^{12}" 4096, "2^{14}" 16384, "2^{16}" 65536, "2^{18}" 262144, "2^{20}" 1048576, "2^{22}" 4194304, "2^{24}" 16777216, "2^{26}" 67108864, "2^{28}" 268435456)
set yrange [0:5.29234]
unset logscale y
set ytics ("0" 0, "0.5" 0.5, "1" 1, "1.5" 1.5, "2" 2, "2.5" 2.5, "3" 3, "3.5" 3.5, "4" 4, "4.5" 4.5, "5" 5)
load "lines.gp"

left = 534; right = 898; top = 80; bottom = 420
caption = "u32 keys, uniform, call"
machine = ""
first_block = 1
array series[1] = [1]
reference_count = 1
array references[1] = [1]
joined = 1
x_label = "size (keys)"; y_label = "time over thrust-cached\047s (×)"
set xrange [734.185:9.35997e+07]
set logscale x
set xtics ("2^{10}" 1024, "2^{12}" 4096, "2^{14}" 16384, "2^{16}" 65536, "2^{18}" 262144, "2^{20}" 1048576, "2^{22}" 4194304, "2^{24}" 16777216, "2^{26}" 67108864)
set yrange [0:4.27936]
unset logscale y
set ytics ("0" 0, "0.5" 0.5, "1" 1, "1.5" 1.5, "2" 2, "2.5" 2.5, "3" 3, "3.5" 3.5, "4" 4)
load "lines.gp"

unset multiplot
unset output
