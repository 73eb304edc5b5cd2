package org.loops.dsl.backend.emit;

import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import org.loops.dsl.ir.Global;
import org.loops.dsl.machine.Datum;

/** Writes the globals as read-only data, the most aligned first so that little is padding. */
final class DataWriter {
  private static final int BYTES_PER_LINE = 16;

  private DataWriter() {}

  static void write(List<Datum> data, Platform platform, AssemblyBuilder out, Labels labels) {
    if (data.isEmpty()) {
      return;
    }
    out.blankLine();
    out.directive(platform.readOnlySection());
    for (Datum datum :
        data.stream().sorted(Comparator.comparingInt(Datum::alignment).reversed()).toList()) {
      if (datum.alignment() > 1) {
        out.align(datum.alignment());
      }
      out.label(labels.ofDatum(datum.symbol()));
      cells(datum.global(), out);
    }
  }

  private static void cells(Global global, AssemblyBuilder out) {
    int width = Math.min(global.cell().bytes(), 8);
    String directive =
        List.of(".byte", ".short", ".long", ".quad").get(Integer.numberOfTrailingZeros(width));
    for (int start = 0; start < global.bytes(); start += BYTES_PER_LINE) {
      StringJoiner line = new StringJoiner(", ", directive + "\t", "");
      for (int at = start; at < Math.min(start + BYTES_PER_LINE, global.bytes()); at += width) {
        line.add("0x" + HexFormat.of().toHexDigits(global.read(at, width).longValue(), 2 * width));
      }
      out.directive(line.toString());
    }
  }
}
