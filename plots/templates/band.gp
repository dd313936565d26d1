# A panel of means against a number, each in a band from its worst case to its best. Needs what lines.gp does,
# except joined.
load "panel.gp"
set label y_label at screen across(left - 58), graph 0.5 center rotate by 90 noenhanced textcolor rgb faint
do for [i = 1:reference_count] {
  set arrow from graph 0, first references[i] to graph 1, first references[i] nohead front dashtype 2 linecolor rgb ink
}

plot for [i = 1:|series|] data index first_block + i - 1 using 1:3:4 \
       with filledcurves fillstyle transparent solid 0.2 noborder linecolor rgb colours[series[i]], \
     for [i = 1:|series|] data index first_block + i - 1 using 1:2 \
       with linespoints pointtype markers[series[i]] linewidth 2 linecolor rgb colours[series[i]]
unset label
unset arrow
