package org.loops.dsl.ir.print;

import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * Prints a program at any stage in Jasmin's notation, for dumps. Nodes that Jasmin lacks, such as
 * exits, get one of their own. Everything gets a legal name of its own, the programmer's where that
 * is free. Namespaces become prefixes, as in {@code A__f}.
 */
public final class Printer {
  private static final int WIDTH = 100;

  private final Type.Word pointer;
  private final Map<String, String> functions = new HashMap<>();
  private final Map<Variable, String> globals = new HashMap<>();
  private final StringBuilder out = new StringBuilder();

  private Printer(Program program) {
    pointer = program.pointer();
    NamePool functionNames = new NamePool();
    for (boolean exported : List.of(true, false)) {
      for (Function function : program.functions()) {
        if (function.isExported() == exported) {
          functions.put(function.name(), functionNames.take(function.name()));
        }
      }
    }
    NamePool globalNames = new NamePool();
    for (Global global : program.globals()) {
      globals.put(global.variable(), globalNames.take(global.variable().name()));
    }
  }

  public static String print(Program program) {
    Printer printer = new Printer(program);
    for (Global global : program.globals()) {
      printer.out.append(definition(global, printer.globals.get(global.variable())));
    }
    program.functions().forEach(printer::function);
    program.execs().forEach(printer::exec);
    return printer.out.toString();
  }

  /** Only some statements, as if they were the body of that function. */
  public static String print(Program program, Function function, List<Statement> block) {
    Notation scope = new Printer(program).new Scope(function.withBody(block));
    return StatementPrinter.print(block, program.pointer(), scope).replaceAll("(?m)^  ", "");
  }

  /** The lines that define a global under that name. */
  public static String definition(Global global, String name) {
    StringBuilder out = new StringBuilder(global.variable().type() + " " + name + " = ");
    if (global.variable().isArray()) {
      cells(global, out);
    } else {
      out.append(Literals.word(global.cells().get(0), global.cell()));
    }
    return out.append(";\n").toString();
  }

  private static void cells(Global global, StringBuilder out) {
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
    Scope scope = new Scope(function);
    if (!out.isEmpty()) {
      out.append('\n');
    }
    String annotations = Literals.annotations(function.site().annotations());
    if (!annotations.isEmpty()) {
      out.append(annotations.strip()).append('\n');
    }
    out.append(signature(function, scope)).append(" {\n");
    declarations(scope);
    out.append(StatementPrinter.print(function.body(), pointer, scope));
    if (!function.results().isEmpty()) {
      out.append("  return ")
          .append(function.returned().stream().map(scope::variable).collect(joining(", ")))
          .append(";\n");
    }
    out.append("}\n");
  }

  private String signature(Function function, Scope scope) {
    String keyword =
        switch (function.kind()) {
          case EXPORT -> "export fn ";
          case INLINE -> "inline fn ";
          case LOCAL -> "fn ";
        };
    return keyword + functions.get(function.name()) + afterName(function, scope::variable);
  }

  /** The parameters and the results of a signature. */
  public static String afterName(
      Function function, java.util.function.Function<Variable, String> names) {
    String parameters =
        function.parameters().stream()
            .map(parameter -> kind(parameter) + " " + names.apply(parameter))
            .collect(joining(", ", "(", ")"));
    String results = function.results().stream().map(Printer::kind).collect(joining(", "));
    return parameters + (results.isEmpty() ? "" : " -> " + results);
  }

  /** Variables of one kind share a line. */
  private void declarations(Scope scope) {
    Map<String, List<String>> byKind = new LinkedHashMap<>();
    for (Variable local : scope.locals) {
      byKind.computeIfAbsent(kind(local), absent -> new ArrayList<>()).add(scope.variable(local));
    }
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

  /** What stands before the name in a declaration. */
  public static String kind(Variable variable) {
    return kind(variable.annotations(), variable.storage(), variable.isConstant(), variable.type());
  }

  private static String kind(Function.Result result) {
    boolean constant = result.value().variable().isConstant();
    return kind(result.annotations(), result.storage(), constant, result.type());
  }

  private static String kind(
      Annotations annotations, Storage storage, boolean constant, Type type) {
    String home = storage.toString().replace("ptr", constant ? "const ptr" : "ptr");
    return Literals.annotations(annotations) + home + " " + type;
  }

  private void exec(Program.Exec exec) {
    String name = functions.getOrDefault(exec.function(), exec.function());
    String ranges =
        exec.memory().stream()
            .map(range -> "0x" + range.address().toString(16) + ":" + range.size())
            .collect(joining(", "));
    out.append("\nexec " + name + "(" + ranges + ")\n");
  }

  /** The names within one function. */
  private final class Scope implements Notation {
    private final Map<Variable, String> names = new HashMap<>();

    /** What the function must declare, in the order of first mention. */
    private final List<Variable> locals = new ArrayList<>();

    private Scope(Function function) {
      Set<Variable> mentioned = function.variables();
      NamePool pool = new NamePool();
      for (Variable variable : mentioned) {
        if (globals.containsKey(variable)) {
          names.put(variable, pool.take(globals.get(variable)));
        }
      }
      function.parameters().forEach(parameter -> names.put(parameter, pool.take(parameter.name())));
      for (Variable variable : mentioned) {
        if (!names.containsKey(variable)) {
          names.put(variable, pool.take(variable.name()));
          locals.add(variable);
        }
      }
    }

    @Override
    public String variable(Variable variable) {
      return names.get(variable);
    }

    /** A dump may show a call of a function that an error removed. */
    @Override
    public String function(String qualified) {
      return functions.getOrDefault(qualified, qualified);
    }
  }
}
