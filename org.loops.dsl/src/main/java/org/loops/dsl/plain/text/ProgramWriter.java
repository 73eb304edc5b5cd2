package org.loops.dsl.plain.text;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.print.Literals;
import org.loops.dsl.ir.print.Printer;
import org.loops.dsl.ir.print.StatementPrinter;
import org.loops.dsl.ir.print.Transcript;

/**
 * Writes the definitions of a transcript in their order. Each is copied from the source, unless it
 * has changed or takes a liberty.
 */
public final class ProgramWriter {
  private final Transcript transcript;
  private final Type.Word pointer;
  private final boolean marksLines;
  private final FlatNames names;
  private final Map<String, Function> sources;
  private final Map<String, Function> functions;
  private final Map<Variable, Global> globals = new HashMap<>();
  private final Map<Variable, String> globalNames = new HashMap<>();

  /** A slice lacks the globals that only other globals are computed from. */
  private final Set<Transcript.Name> readByGlobals = new HashSet<>();

  /** With {@code marksLines}, each line of code ends in a comment that names its source line. */
  public ProgramWriter(Program source, Program plain, Transcript transcript, boolean marksLines) {
    this.transcript = transcript;
    this.pointer = plain.pointer();
    this.marksLines = marksLines;
    this.names = new FlatNames(transcript, source);
    this.sources = source.functionsByName();
    this.functions = plain.functionsByName();
    plain.globals().forEach(global -> globals.put(global.variable(), global));
    for (Transcript.Definition definition : Lists.reverse(transcript.definitions())) {
      if (definition instanceof Transcript.GlobalText global && isWanted(global)) {
        globalNames.put(global.variable(), names.of(global.name()));
        global.text().mentions().forEach(mention -> readByGlobals.add(mention.name()));
      }
    }
  }

  private boolean isWanted(Transcript.GlobalText global) {
    return globals.containsKey(global.variable()) || readByGlobals.contains(global.name());
  }

  /** A definition of several lines stands between blank ones. */
  public String write() {
    StringBuilder out = new StringBuilder();
    boolean afterLong = false;
    for (Transcript.Definition definition : transcript.definitions()) {
      if (isInProgram(definition)) {
        String text = definition(definition);
        boolean isLong = text.indexOf('\n') < text.length() - 1;
        out.append(!out.isEmpty() && (isLong || afterLong) ? "\n" : "").append(text);
        afterLong = isLong;
      }
    }
    return out.toString();
  }

  private boolean isInProgram(Transcript.Definition definition) {
    if (definition instanceof Transcript.FunctionText function) {
      return functions.containsKey(function.name());
    }
    if (definition instanceof Transcript.GlobalText global) {
      return globalNames.containsKey(global.variable());
    }
    return !(definition instanceof Transcript.ExecText exec)
        || functions.containsKey(exec.function());
  }

  private String definition(Transcript.Definition definition) {
    Transcript.Excerpt text = definition.text();
    if (definition instanceof Transcript.FunctionText function) {
      return function(function);
    }
    if (definition instanceof Transcript.GlobalText global
        && !text.liberties().isEmpty()
        && globals.containsKey(global.variable())) {
      return Printer.definition(globals.get(global.variable()), names.of(global.name()));
    }
    return copy(text.span(), names.edits(text));
  }

  private String function(Transcript.FunctionText text) {
    Function function = functions.get(text.name());
    Function source = sources.get(text.name());
    List<Fix.Edit> edits = new ArrayList<>(names.edits(text.text()));
    Span whole = text.text().span();
    // A slice makes an export function inline, and drops the annotations that only an export takes.
    boolean isUnexported = !function.isExported() && text.unannotated().text().startsWith("export");
    if (isUnexported || function.site().has(KnownAnnotation.CONSTANT_TIME)) {
      int end = text.unannotated().start() + (isUnexported ? "export".length() : 0);
      Span start = whole.between(whole.start(), end);
      Annotations kept = function.site().annotations().without(KnownAnnotation.CONSTANT_TIME);
      edits.add(
          0, new Fix.Edit(start, Literals.annotations(kept) + (isUnexported ? "inline" : "")));
    }
    if (!types(function).equals(types(source))) {
      Span signature = whole.between(source.site().span().end(), text.body().start());
      edits.removeIf(edit -> signature.contains(edit.span()));
      edits.add(new Fix.Edit(signature, Printer.afterName(function, Variable::name) + " "));
      edits.sort(Comparator.comparingInt(edit -> edit.span().start()));
    }
    if (function.body().equals(source.body()) && text.text().liberties().isEmpty()) {
      return copy(whole, edits);
    }
    StringBuilder out = new StringBuilder();
    for (Variable variable : function.variables()) {
      if (globals.containsKey(variable) && !globalNames.containsKey(variable)) {
        globalNames.put(variable, names.fresh("literal"));
        out.append(Printer.definition(globals.get(variable), globalNames.get(variable)));
      }
    }
    out.append(copy(whole.between(whole.start(), text.body().start() + 1), edits));
    Locals locals = new Locals(function, text, names, globalNames);
    SourceNotation notation =
        new SourceNotation(
            source, function, text.text(), names, locals, transcript.constants(), this::mark);
    out.append(locals.declarations())
        .append(StatementPrinter.print(function.body(), pointer, notation));
    if (!function.results().isEmpty()) {
      List<String> returned = function.returned().stream().map(locals::name).toList();
      Span origin = function.results().get(0).value().span();
      out.append("  return " + String.join(", ", returned) + ";" + mark(origin) + "\n");
    }
    return out.append("}\n").toString();
  }

  private static List<Type> types(Function function) {
    return Stream.concat(
            function.parameters().stream().map(Variable::type),
            function.results().stream().map(Function.Result::type))
        .toList();
  }

  private String copy(Span span, List<Fix.Edit> edits) {
    // The first line has lost its indentation, so the others lose as much.
    Pattern indentation = Pattern.compile("^\\s{0," + (span.column() - 1) + "}");
    StringBuilder out = new StringBuilder();
    for (SourceText.Line line : SourceText.lines(span, edits)) {
      String text =
          out.isEmpty() ? line.text().strip() : indentation.matcher(line.text()).replaceFirst("");
      boolean isCode = text.chars().anyMatch(Character::isLetterOrDigit);
      out.append(line.followsBlank() ? "\n" : "").append(text);
      out.append(isCode ? mark(line.origin()) : "").append('\n');
    }
    return out.toString();
  }

  /** The comment that leads from a line of the output back to the source, if those are wanted. */
  private String mark(Span origin) {
    // A line break in the name would end the comment.
    return marksLines
        ? " // " + origin.file().name().replaceAll("\\p{Cntrl}", "?") + ":" + origin.line()
        : "";
  }
}
