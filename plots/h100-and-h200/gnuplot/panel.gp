# The frame of one panel. Needs: left, right, top, bottom, caption, machine, x_label.
set lmargin at screen across(left)
set rmargin at screen across(right)
set tmargin at screen down(top)
set bmargin at screen down(bottom)
set label caption at screen across(right), screen down(top - 14) right noenhanced textcolor rgb ink
set label machine at screen across(right), screen down(top - 31) right noenhanced textcolor rgb faint
set label x_label at graph 0.5, screen down(bottom + 42) center noenhanced textcolor rgb faint
set grid xtics ytics back linetype 1 linewidth 0.6 linecolor rgb "#e1e4e8"
