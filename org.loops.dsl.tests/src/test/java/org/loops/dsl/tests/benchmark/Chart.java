package org.loops.dsl.tests.benchmark;

import java.util.List;

/** An SVG bar chart of each workload's time over gcc's. */
final class Chart {
  private static final int LABELS = 260;
  private static final int BARS = 380;
  private static final int ROW = 26;
  private static final int TOP = 56;

  private Chart() {}

  static String draw(List<CodeSpeed.Row> rows) {
    double scale = BARS / rows.stream().mapToDouble(CodeSpeed.Row::overGcc).reduce(1, Math::max);
    int bottom = TOP + ROW * rows.size();
    long gcc = LABELS + Math.round(scale);
    StringBuilder bars = new StringBuilder();
    int y = TOP;
    for (CodeSpeed.Row row : rows) {
      bars.append(
          """
            <text x="%s" y="%s" text-anchor="end">%s</text>
            <rect x="%s" y="%s" width="%s" height="18" fill="#3b6fb6"/>
            <text x="%s" y="%s" fill="white">%s</text>
          """
              .formatted(
                  LABELS - 8,
                  y + 14,
                  row.name().replace("&", "&amp;").replace("<", "&lt;"),
                  LABELS,
                  y,
                  Math.round(row.overGcc() * scale),
                  LABELS + 6,
                  y + 14,
                  CodeSpeed.ratio(row.overGcc())));
      y += ROW;
    }
    return """
        <svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" font-family="sans-serif" font-size="13">
          <rect width="100%%" height="100%%" fill="white"/>
          <text x="12" y="22" font-weight="bold">Run time of loopc's code over that of gcc -O2 -fno-tree-vectorize (shorter is faster)</text>
        %s  <path d="M%s %sV%s" stroke="#333" stroke-dasharray="4 3"/>
          <text x="%s" y="%s" text-anchor="middle">gcc = 1</text>
        </svg>
        """
        .formatted(LABELS + BARS + 50, bottom + 10, bars, gcc, TOP - 6, bottom, gcc, TOP - 11);
  }
}
