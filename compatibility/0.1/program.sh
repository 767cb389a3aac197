#!/bin/sh
# A program against the command of 0.1. It writes to the working directory.
set -eu
stored=$(dirname "$0")

# answers STATUS "KEYS" ARGUMENTS...
answers() {
  wanted=$1 keys=$2 status=0
  shift 2
  cairnpack "$@" --json --quiet >answer || status=$?
  [ "$status" = "$wanted" ] || { echo "$*: status $status" >&2; exit 1; }
  for key in $keys; do
    grep -q "\"$key\":" answer || { echo "$*: no key $key" >&2; exit 1; }
  done
}

answers 0 "runs seed count density bed_density bulk_density overlap settled mean sd min max ci95
  safe_count grid_count mass limited_by" pour cube:16mm sphere:12mm --container box:6x6x5cm \
  --runs 2 --mix 3,1 --mix-by number --scale uniform:0.9..1.1 --method dynamics --friction 0.4 \
  --wall-friction 0.3 --restitution 0.1 --shake 1 --shake-amplitude 0.2 --overlap 0.005 \
  --part-mass 5g --max-mass 1kg --seed 5 --threads 1 -o pile.json --picture pile.png
answers 0 "fits probability height p95" pour "$stored/study/tooth.obj" --units mm --count 2 \
  --container cylinder:40x40mm --container-is cavity --runs 2 --reference --record -o pile.html
answers 0 "exact" pour disc:1 --container box:9x9 --method deposit --stop first --runs 1
answers 0 "valid count density overlap protrusion problems" check pile.json --tolerance 0.01
answers 0 "density bed_density bulk_density contacts_per_body order entropy correlation" \
  measure pile.json --symmetry 4 --contact-gap 0.01 -o measured
answers 0 "count files mesh" export pile.json -o pile.stl --facet-size 2mm --shrink 0.01 --walls \
  --inlet 5mm --outlet 5mm
for format in obj glb vtp xyz csv html png svg; do
  answers 0 "files" export pile.json -o "pile.$format"
done
answers 0 "total computed reused failed" sweep "$stored/study/study.toml" -o sweep --runs 1 --layouts
test -s sweep/runs.csv -a -s sweep/summary.csv

answers 0 "placed unplaced length sheets density part_area" nest rect:40x20mm:2@0,90 disc:15mm \
  --copies 2 --strip 60mm --rotations any --mirror --spacing 1mm --margin 2mm --iterations 20 -o cut.dxf
answers 0 "placed" nest square:10 --fill --sheet 30x20 --sheets 1 --time 0.2 -o cut.svg
answers 1 "unplaced" nest square:10:9 --sheet 20x20 --sheets 1 --iterations 5

answers 0 "count clusters coverage" scatter "$stored/scene/scene.toml" --region=-32,0,32,64 \
  --seed 2 --instanced --ground -o field.glb

printf 'x,y,z,width,depth,height,weight\n0,0,0,4,4,2,9\n1,0,2,4,4,2,1\n' >boxes.csv
answers 0 "results file verdict margin falling tilt_degrees" stand boxes.csv --delta 0.01 \
  --friction 0.5 --tilt --sequence --base 9x9 --gap 0.001
answers 1 "falling" stand boxes.csv --base 1x1 --no-margin
answers 0 "tilt_degrees" stand boxes.csv --tilt-axis +y
answers 2 "" check missing.json
cairnpack schema layout >layout.schema.json
cairnpack completions bash >completions
cairnpack scatter --print-scene >forest.toml
