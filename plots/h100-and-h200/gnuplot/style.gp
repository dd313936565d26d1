# The page that every chart shares. Needs: name, width, height, heading, subheading; format is optional.
# Lengths are pixels from the top left corner.
if (!exists("format")) { format = "svg" }
face = "Arial"
ink = "#1f2328"
faint = "#59636e"

# The background is opaque so that a chart reads on a dark page. The scales make the three formats alike.
if (format eq "svg") {
  set terminal svg size width, height dynamic font face.",13" background "white"
  set pointsize 0.85
}
if (format eq "png") {
  set terminal pngcairo size 2*width, 2*height font face.",13" fontscale 1.5 linewidth 2 background "white"
  set pointsize 2.4
}
if (format eq "pdf") {
  set terminal pdfcairo size width/96.0 in, height/96.0 in font face.",13" fontscale 0.5625 linewidth 0.75 background "white"
  set pointsize 0.8
}
set output "../".name.".".format
data = name.".dat"

across(pixels) = pixels/real(width)
down(pixels) = 1 - pixels/real(height)

set border 3 back linecolor rgb faint
set tics nomirror out scale 0.5, 0 textcolor rgb ink
set xtics offset 0, 0.3
set ytics offset 0.4, 0
unset key
set multiplot

set label heading at screen across(22), screen down(20) noenhanced font face.",17" textcolor rgb ink
set label subheading at screen across(22), screen down(40) noenhanced textcolor rgb faint
