#!/usr/bin/env bash
# Usage: font.sh /usr/share/fonts/opentype/inter/Inter-Medium.otf
# Makes the embedded font from that of Debian 12's fonts-inter (4.0~beta7+ds-1). Needs `pip install fonttools`.
set -euo pipefail

font=$(dirname "$0")/../src/figure/font/inter-subset.otf

# FreeType makes no substitutions, so these become the defaults: digits of one width, which keep ticks aligned and
# counters still, and an l and an I that tell Al from AI.
python3 - "$1" "$font" <<'END'
import sys
from fontTools.ttLib import TTFont

font = TTFont(sys.argv[1], recalcTimestamp=False)
features = font["GSUB"].table
for tag, characters in {"tnum": "0123456789", "cv05": "l", "cv08": "I"}.items():
    feature = next(record.Feature for record in features.FeatureList.FeatureRecord if record.FeatureTag == tag)
    lookup = features.LookupList.Lookup[feature.LookupListIndex[0]].SubTable[0]
    for table in font["cmap"].tables:
        for code in map(ord, characters):
            table.cmap[code] = lookup.mapping.get(table.cmap[code], table.cmap[code])
font.save(sys.argv[2])
END

latin=20-7E,A0-17F,218-21B,2B0-2B8,2E1-2E3,300-30C
greek=384-3CE,3D1,3D5,3D6,3F5
cyrillic=400-45F,490,491
scripts=1D43-1D6A,1D9C,1DA0,1DBB,2070-209C,2C7C
signs=2002-2026,202F-203A,2044,20AC,2103,2113,2116,2122,2126,212A,212B,2190-2199,21D0-21D4,2200-22FF,25A0-25CF
pyftsubset "$font" --output-file="$font" --unicodes="$latin,$greek,$cyrillic,$scripts,$signs" --layout-features=kern \
    --no-hinting --notdef-outline --name-IDs=0,1,2,5,13,14 --drop-tables+=GSUB

# FreeType reads kerning from a kern table, so the pairs of GPOS move into one. A subtable's length has 16 bits.
python3 - "$font" <<'END'
import sys
from itertools import product
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables._k_e_r_n import KernTable_format_0

font = TTFont(sys.argv[1], recalcTimestamp=False)
glyphs = set(font.getBestCmap().values())
(lookup,) = font["GPOS"].table.LookupList.Lookup
singles, classes = lookup.SubTable
pairs = {}
for left, right in product(classes.Coverage.glyphs, glyphs):
    row = classes.Class1Record[classes.ClassDef1.classDefs.get(left, 0)]
    pairs[left, right] = row.Class2Record[classes.ClassDef2.classDefs.get(right, 0)].Value1.XAdvance
for left, row in zip(singles.Coverage.glyphs, singles.PairSet):
    pairs.update({(left, record.SecondGlyph): record.Value1.XAdvance for record in row.PairValueRecord})
kept = sorted((pair, shift) for pair, shift in pairs.items() if shift and glyphs.issuperset(pair))

font["kern"] = kern = newTable("kern")
kern.version, kern.kernTables = 0, []
for start in range(0, len(kept), 10000):
    table = KernTable_format_0()
    table.coverage, table.kernTable = 1, dict(kept[start : start + 10000])
    kern.kernTables.append(table)
del font["GPOS"], font["GDEF"]
font.save(sys.argv[1])
END
