# A panel of values against a number, with their intervals. Needs what panel.gp does, and: y_label, joined,
# references, reference_count, first_block, and series, which gives the legend entry of each data block.
load "panel.gp"
set label y_label at screen across(left - 58), graph 0.5 center rotate by 90 noenhanced textcolor rgb faint
do for [i = 1:reference_count] {
  set arrow from graph 0, first references[i] to graph 1, first references[i] nohead dashtype 2 linecolor rgb ink
}

# Intervals are plain strokes: gnuplot's error bars blank out whatever lies behind a marker.
plot for [i = 1:(joined ? |series| : 0)] data index first_block + i - 1 using 1:2 \
       with lines linewidth 1.6 linecolor rgb colours[series[i]], \
     for [i = 1:|series|] data index first_block + i - 1 using 1:3:(0):($4 - $3) \
       with vectors nohead linewidth 1.2 linecolor rgb colours[series[i]], \
     for [i = 1:|series|] data index first_block + i - 1 using 1:2 \
       with points pointtype markers[series[i]] linewidth 1.2 linecolor rgb colours[series[i]]
unset label
unset arrow
