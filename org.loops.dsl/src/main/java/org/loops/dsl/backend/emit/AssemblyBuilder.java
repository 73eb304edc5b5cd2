package org.loops.dsl.backend.emit;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.loops.dsl.backend.debug.DebugText;
import org.loops.dsl.backend.emit.Assembly.Line;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.Site;
import org.loops.dsl.machine.Datum;

/** Collects the lines of the file. Under {@code -g} it adds source positions. */
final class AssemblyBuilder implements DebugText {

  private static final int BYTES_PER_LINE = 16;

  private final boolean debug;
  private final List<Line> lines = new ArrayList<>();
  private final Map<String, Integer> fileNumbers = new HashMap<>();

  private Optional<Span> located = Optional.empty();
  private int debugLabels;

  AssemblyBuilder(boolean debug) {
    this.debug = debug;
  }

  void instruction(String text, Site site) {
    if (debug) {
      locate(site.span());
    }
    lines.add(new Line("\t" + text, Optional.of(site)));
  }

  @Override
  public void label(String name) {
    lines.add(new Line(name + ":", Optional.empty()));
  }

  @Override
  public void directive(String text) {
    lines.add(new Line("\t" + text, Optional.empty()));
  }

  void align(int bytes) {
    if (bytes > 1) {
      directive(".p2align\t" + Integer.numberOfTrailingZeros(bytes));
    }
  }

  /**
   * Tells debuggers, profilers and exceptions how to find the caller, by a {@code .cfi_} directive.
   */
  void unwind(String rule) {
    directive(".cfi_" + rule);
  }

  void blankLine() {
    lines.add(new Line("", Optional.empty()));
  }

  Assembly assembly() {
    return new Assembly(List.copyOf(lines));
  }

  private void locate(Span span) {
    if (located.filter(span::equals).isPresent()) {
      return;
    }
    located = Optional.of(span);
    directive(".loc\t" + fileNumber(span) + " " + span.line() + " " + span.column());
  }

  @Override
  public int fileNumber(Span span) {
    String file = span.file().name();
    if (fileNumbers.putIfAbsent(file, fileNumbers.size() + 1) == null) {
      directive(".file\t" + fileNumbers.get(file) + " " + quoted(file));
    }
    return fileNumbers.get(file);
  }

  /** No name of the source gives a label of this form, which the validator knows to pass over. */
  @Override
  public String newLabel() {
    return ".L." + debugLabels++;
  }

  @Override
  public void string(String text) {
    directive(".asciz\t" + quoted(text));
  }

  private static String quoted(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (byte each : text.getBytes(StandardCharsets.UTF_8)) {
      boolean plain = each >= ' ' && each <= '~' && each != '"' && each != '\\';
      quoted.append(plain ? Character.toString(each) : String.format("\\%03o", each & 0xff));
    }
    return quoted.append('"').toString();
  }

  /** Writes the globals, the most aligned first so that little is padding. */
  void data(List<Datum> data, Labels labels) {
    for (Datum datum :
        data.stream().sorted(Comparator.comparingInt(Datum::alignment).reversed()).toList()) {
      align(datum.alignment());
      label(labels.ofDatum(datum.symbol()));
      cells(datum.global());
    }
  }

  private void cells(Global global) {
    int width = Math.min(global.cell().bytes(), 8);
    String directive =
        List.of(".byte", ".short", ".long", ".quad").get(Integer.numberOfTrailingZeros(width));
    for (int start = 0; start < global.bytes(); start += BYTES_PER_LINE) {
      StringJoiner line = new StringJoiner(", ", directive + "\t", "");
      for (int at = start; at < Math.min(start + BYTES_PER_LINE, global.bytes()); at += width) {
        line.add("0x" + HexFormat.of().toHexDigits(global.read(at, width).longValue(), 2 * width));
      }
      directive(line.toString());
    }
  }
}
