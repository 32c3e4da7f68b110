const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [720, 300, 52, 680, 52, 252];
const SERIES = [
  { key: 'lines', name: 'Lines', colour: '#1d4ed8', dashes: 'none' },
  { key: 'branches', name: 'Branches', colour: '#b45309', dashes: '6 4' },
];
const MOST_LABELS = 6;

const escaped = (text) => text.replace(/\p{Cc}/gu, ' ').replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const shortened = (text) => ([...text].length > 10 ? `${[...text].slice(0, 9).join('')}…` : text);

/** An SVG of the points, oldest first. It has its own background, so it reads on a dark page too. */
export function drawChart(points) {
  const last = points.at(-1);
  const series = SERIES.filter(({ key }) => last[key] !== null);
  const values = points.flatMap((point) => series.flatMap(({ key }) => point[key] ?? []));
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const step = [1, 2, 5, 10].find((size) => most - least <= size * 4) ?? 20;
  const low = Math.max(0, (Math.ceil(least / step) - 1) * step);
  const high = Math.min(100, (Math.floor(most / step) + 1) * step);
  const x = (index) => (LEFT + (RIGHT - LEFT) * (points.length > 1 ? index / (points.length - 1) : 0.5)).toFixed(1);
  const y = (value) => (BOTTOM - ((BOTTOM - TOP) * (value - low)) / (high - low)).toFixed(1);

  const grid = Array.from({ length: (high - low) / step + 1 }, (_, index) => low + index * step).flatMap((value) => [
    `<path d="M${LEFT} ${y(value)}H${RIGHT}" stroke="#e5e7eb"/>`,
    `<text x="${LEFT - 10}" y="${y(value)}" dy="4" text-anchor="end">${value}%</text>`,
  ]);
  const every = Math.ceil(points.length / MOST_LABELS);
  const labels = points.flatMap(({ label, date }, index) =>
    (points.length - 1 - index) % every === 0
      ? [shortened(label), date].map(
          (text, row) =>
            `<text x="${x(index)}" y="${BOTTOM + 20 + row * 15}" text-anchor="middle">${escaped(text)}</text>`,
        )
      : [],
  );
  const curves = series.flatMap(({ key, name, colour, dashes }, place) => {
    const dots = points.flatMap((point, index) => (point[key] === null ? [] : [[x(index), y(point[key])]]));
    const stroke = `fill="none" stroke="${colour}" stroke-width="2" stroke-dasharray="${dashes}"`;
    const legend = RIGHT - (series.length - place) * 150;
    return [
      `<polyline points="${dots.join(' ')}" ${stroke}/>`,
      ...dots.map(([cx, cy]) => `<circle cx="${cx}" cy="${cy}" r="${points.length > 40 ? 2 : 3}" fill="${colour}"/>`),
      `<path d="M${legend} 24h26" ${stroke}/><text x="${legend + 32}" y="28">${name} ${last[key]}%</text>`,
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" font-family="system-ui, sans-serif" font-size="12" fill="#374151">`,
    `<title>Line coverage went from ${points[0].lines}% to ${last.lines}%</title>`,
    `<rect width="${WIDTH}" height="${HEIGHT}" rx="8" fill="#fff"/>`,
    '<text x="16" y="29" font-size="15" font-weight="600" fill="#111827">Test coverage</text>',
    ...grid,
    ...labels,
    ...curves,
    '</svg>\n',
  ].join('\n');
}
