#!/bin/sh
# Redraws docs/images: the gallery, the tutorial and the lab from the commands on their pages, and the library's swatches.
# Needs Go and ffmpeg.
set -eu
docs=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
go build -C "$docs/.." -o "$work/welkin" ./cmd/welkin
PATH=$work:$PATH
cd "$work"

grep '^welkin render' "$docs/gallery.md" | sh -e

# swatch NAME EXPRESSION draws a grey or a colour over p, which runs from 0 to 8.
swatch() {
	cat >swatch.glsl <<END
#include <welkin/noise.glsl>
#include <welkin/clouds.glsl>
#include <welkin/volume.glsl>
void mainImage(out vec4 colour, vec2 at) {
    vec2 p = 8.0 * at / iResolution.y;
    colour = vec4(vec3($2), 1.0);
}
END
	welkin render swatch.glsl -o "$1.png" --size 200x200
}
swatch value '0.5 + 0.5 * wkValue(p)'
swatch perlin '0.5 + 0.5 * wkPerlin(p)'
swatch simplex '0.5 + 0.5 * wkSimplex(p)'
swatch cellular '0.5 + 0.5 * wkCellular(p)'
swatch tiled '0.5 + 0.5 * wkSimplex(1.5 * p, 0, vec2(6))'
swatch borders '1.5 * (wkCells(p, 0).second - wkCells(p, 0).nearest)'
swatch cells 'wkCells(p, 0).id'
swatch curl '0.5 + 0.15 * wkCurl(0.5 * p, 0), 0.5'
swatch fbm '0.5 + 0.7 * wkFbm(0.5 * p, 0, wkOctaves(6))'
swatch turbulence '1.4 * wkTurbulence(0.5 * p, 0, wkOctaves(6))'
swatch ridged 'wkRidged(0.5 * p, 0, wkOctaves(6))'
swatch marble '0.5 + 0.5 * wkMarble(0.4 * p, 0, wkOctaves(6))'
swatch warp '0.5 + 0.8 * wkWarp(0.25 * p, 0, wkOctaves(5), 0.8, vec2(0)).value'
swatch cloud-shape '0.5 + 0.7 * wkCloudShape(0.3 * p, 0, 0.0)'
swatch cloud-light 'wkCloudLight(0.3 * p, 0, 0.0)'
swatch grid 'wkGridNoise(vec3(1.5 * p, 0), 0, 5, 0.3, 0.0)'
swatch fractal '2.0 * wkInversionFractal(vec3(0.25 * p - 1.0, 0.2), 7, 0.78)'

welkin sweep mist --vary wkValue=wkValue,wkSimplex,wkCellular --vary 22:47=0.46,0.2 --size 288x162 -o sweep.png

sed -n 's/^\$ \(welkin .*\.png\)$/\1/p' "$docs/debugging.md" | sh -e >/dev/null

# The tutorial's first GLSL block is its shader.
awk '/^```/ { if (inside) exit; inside = /glsl/; next } inside' "$docs/tutorial.md" >hills.glsl
sed -n 's/^\(\$ \)*\(welkin .* hills.*\.png\)$/\2/p' "$docs/tutorial.md" | sh -e >/dev/null

mkdir -p "$docs/images"
for picture in *.png; do
	ffmpeg -loglevel error -y -i "$picture" -pix_fmt yuvj444p -q:v 2 "$docs/images/${picture%.png}.jpg"
done
