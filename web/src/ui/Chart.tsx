import { Bar, BarChart, CartesianGrid, ResponsiveContainer, Tooltip, XAxis, YAxis } from "recharts";

export interface ChartProps {
  label: string;
  /** Each has a `name` for the axis, and a number under each series' key. */
  rows: Record<string, string | number>[];
  /** The colour is the name of a token. */
  series: { key: string; title: string; colour: string }[];
  /** Shows each bar's parts as shares of it. */
  shares?: boolean;
}

const axis = { tick: { fill: "var(--muted)", fontSize: 12 }, tickLine: false, axisLine: false };

/** Stacked bars. Import it lazily: the chart library is large. */
export default function Chart({ label, rows, series, shares }: ChartProps) {
  return (
    <figure className="stack tight">
      <ResponsiveContainer height={220}>
        <BarChart
          data={rows}
          title={label}
          stackOffset={shares ? "expand" : "none"}
          margin={{ top: 8 }}
          maxBarSize={36}
        >
          <CartesianGrid vertical={false} stroke="var(--line)" />
          <XAxis dataKey="name" minTickGap={20} {...axis} />
          <YAxis
            width={42}
            allowDecimals={shares}
            tickFormatter={(value: number) => (shares ? `${Math.round(value * 100)}%` : String(value))}
            {...axis}
          />
          <Tooltip
            isAnimationActive={false}
            cursor={{ fill: "var(--sunken)" }}
            contentStyle={{
              background: "var(--surface)",
              border: "1px solid var(--line)",
              borderRadius: "var(--radius)",
            }}
            itemStyle={{ color: "var(--ink)", padding: 0 }}
          />
          {series.map(({ key, title, colour }) => (
            <Bar
              key={key}
              dataKey={key}
              name={title}
              stackId="all"
              fill={`var(--${colour})`}
              stroke="var(--surface)"
              isAnimationActive={false}
            />
          ))}
        </BarChart>
      </ResponsiveContainer>
      <figcaption className="legend">
        {series.map(({ key, title, colour }) => (
          <span key={key}>
            <i style={{ background: `var(--${colour})` }} />
            {title}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
