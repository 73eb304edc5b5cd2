package org.loops.dsl.ir;

import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Prints a program as one self-contained Jasmin file, which reads back with the same meaning. Nodes
 * that Jasmin lacks, such as exits, get a notation of their own for dumps.
 */
public final class Printer {
  private static final int WIDTH = 100;

  private final PrintedNames names;
  private final StringBuilder out = new StringBuilder();

  private Printer(Program program) {
    names = new PrintedNames(program);
  }

  public static String print(Program program) {
    Printer printer = new Printer(program);
    program.globals().forEach(printer::global);
    program.functions().forEach(printer::function);
    program.execs().forEach(printer::exec);
    return printer.out.toString();
  }

  /** Only some statements, as if they were the body of that function. */
  public static String print(Program program, Function function, List<Statement> block) {
    Printer printer = new Printer(program);
    new StatementPrinter(
            printer.names, printer.names.scopeOf(function.withBody(block)), printer.out)
        .block(block);
    return printer.out.toString().replaceAll("(?m)^  ", "");
  }

  private void global(Global global) {
    Variable variable = global.variable();
    out.append(variable.type()).append(' ').append(names.global(variable)).append(" = ");
    if (variable.isArray()) {
      cells(global);
    } else {
      out.append(Literals.word(global.cells().get(0), global.cell()));
    }
    out.append(";\n");
  }

  private void cells(Global global) {
    out.append('{');
    String separator = "";
    int column = WIDTH;
    for (BigInteger cell : global.cells()) {
      String digits = cell.toString(16);
      String text = " 0x" + "0".repeat(global.cell().bits() / 4 - digits.length()) + digits;
      out.append(separator);
      if (column + text.length() >= WIDTH) {
        out.append("\n ");
        column = 1;
      }
      out.append(text);
      column += text.length() + 1;
      separator = ",";
    }
    out.append("\n}");
  }

  private void function(Function function) {
    PrintedNames.Scope scope = names.scopeOf(function);
    if (!out.isEmpty()) {
      out.append('\n');
    }
    String annotations = Literals.annotations(function.site().annotations());
    if (!annotations.isEmpty()) {
      out.append(annotations.strip()).append('\n');
    }
    out.append(signature(function, scope)).append(" {\n");
    declarations(scope);
    new StatementPrinter(names, scope, out).block(function.body());
    if (!function.results().isEmpty()) {
      out.append("  return ")
          .append(function.returned().stream().map(scope::name).collect(joining(", ")))
          .append(";\n");
    }
    out.append("}\n");
  }

  private String signature(Function function, PrintedNames.Scope scope) {
    String keyword =
        switch (function.kind()) {
          case EXPORT -> "export fn ";
          case INLINE -> "inline fn ";
          case LOCAL -> "fn ";
        };
    String parameters =
        function.parameters().stream()
            .map(parameter -> kind(parameter, "mut ") + " " + scope.name(parameter))
            .collect(joining(", ", "(", ")"));
    String results = function.results().stream().map(Printer::result).collect(joining(", "));
    return keyword
        + names.function(function.name())
        + parameters
        + (results.isEmpty() ? "" : " -> " + results);
  }

  private static String result(Function.Result result) {
    String access = result.value().variable().isConstant() ? "const " : "";
    return kind(result.annotations(), result.storage(), access, result.type());
  }

  /** Variables of one kind share a line. */
  private void declarations(PrintedNames.Scope scope) {
    Map<String, List<String>> byKind =
        scope.locals().stream()
            .collect(
                Collectors.groupingBy(
                    local -> kind(local, ""),
                    LinkedHashMap::new,
                    Collectors.mapping(scope::name, Collectors.toList())));
    byKind.forEach(this::declaration);
  }

  private void declaration(String kind, List<String> variables) {
    List<String> line = new ArrayList<>();
    int column = kind.length();
    for (int at = 0; at < variables.size(); at++) {
      line.add(variables.get(at));
      column += variables.get(at).length() + 2;
      if (at + 1 == variables.size() || column + variables.get(at + 1).length() + 4 > WIDTH) {
        out.append("  ").append(kind).append(' ').append(String.join(", ", line)).append(";\n");
        line.clear();
        column = kind.length();
      }
    }
  }

  private static String kind(Variable variable, String writable) {
    String access = variable.isConstant() ? "const " : writable;
    return kind(variable.annotations(), variable.storage(), access, variable.type());
  }

  private static String kind(Annotations annotations, Storage storage, String access, Type type) {
    return Literals.annotations(annotations)
        + storage.toString().replace("ptr", access + "ptr")
        + " "
        + type;
  }

  private void exec(Program.Exec exec) {
    out.append("\nexec ")
        .append(names.function(exec.function()))
        .append(
            exec.memory().stream()
                .map(range -> "0x" + range.address().toString(16) + ":" + range.size())
                .collect(joining(", ", "(", ")\n")));
  }
}
