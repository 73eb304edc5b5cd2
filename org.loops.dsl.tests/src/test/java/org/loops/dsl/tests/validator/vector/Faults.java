package org.loops.dsl.tests.validator.vector;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Checkpoint;
import org.loops.dsl.ir.print.Printer;

/** Plants a fault, given in the words of {@code loops.jazz}, in one function of a tree. */
record Faults(Program program, String name) {
  Program plant(String fault) {
    List<String> words = Splitter.on(' ').splitToList(fault);
    String text = Iterables.get(Splitter.on('`').split(fault), 1, "");
    return switch (words.get(0)) {
      case "drop" -> atFirst(text, statement -> List.of());
      case "pass" -> atFirst(text, statement -> ((Statement.If) statement.get(0)).then());
      case "flip" -> program.withGlobals(program.globals().stream().map(Faults::flipped).toList());
      case "table" ->
          program.withGlobals(program.globals().stream().map(Faults::withWrongRow).toList());
      case "always" ->
          rewritten(
              constants(Map.of(Long.parseLong(words.get(1)), Long.parseLong(words.get(3))), true));
      case "pages" -> rewritten(constants(Map.of(4095L, 8191L, 4096L, 8192L), true));
      case "alias" -> rewritten(alias(words.get(1), words.get(2)));
      default -> {
        Rewriter change =
            constants(Map.of(Long.parseLong(words.get(0)), Long.parseLong(words.get(2))), false);
        yield atFirst(text, statement -> List.of(statement.get(0).map(change)));
      }
    };
  }

  /** A vector constant with one wrong bit, in its second lane of 64 bits. */
  private static Global flipped(Global global) {
    return global.variable().type() instanceof Type.Word word && word.bits() > Long.SIZE
        ? new Global(global.variable(), List.of(global.cells().get(0).flipBit(Long.SIZE)))
        : global;
  }

  /** A table of vectors whose sixth row is its seventh. */
  private static Global withWrongRow(Global global) {
    List<BigInteger> rows = new ArrayList<>(global.cells());
    if (rows.size() > 6) {
      rows.set(5, rows.get(6));
    }
    return new Global(global.variable(), rows);
  }

  private static Rewriter constants(Map<Long, Long> changes, boolean inBlocks) {
    return new Rewriter() {
      @Override
      public Expr expr(Expr expr) {
        if (!(expr instanceof Expr.Constant constant)) {
          return expr.map(this);
        }
        long old =
            constant.type().equals(Type.Word.U32)
                ? constant.value().intValue()
                : constant.value().longValue();
        return changes.containsKey(old)
            ? new Expr.Constant(BigInteger.valueOf(changes.get(old)), constant.type())
            : expr;
      }

      @Override
      public List<Statement> block(List<Statement> block) {
        return inBlocks ? Rewriter.super.block(block) : block;
      }
    };
  }

  /** The body reads the second parameter in the place of the first. */
  private Rewriter alias(String old, String other) {
    Variable replacement =
        Iterables.find(function().parameters(), each -> each.name().equals(other));
    return new Rewriter() {
      @Override
      public Variable variable(Variable variable) {
        return variable.name().equals(old) ? replacement : variable;
      }
    };
  }

  /** A compound statement is known by its first line or its last. */
  private Program atFirst(String text, UnaryOperator<List<Statement>> change) {
    boolean[] isDone = {false};
    return rewritten(
        new Rewriter() {
          @Override
          public void statement(Statement statement, List<Statement> out) {
            if (isDone[0] || Checkpoint.of(statement).isPresent()) {
              out.add(statement);
              return;
            }
            List<String> lines =
                Printer.print(program, function(), List.of(statement))
                    .replaceAll("_\\d+", "")
                    .lines()
                    .toList();
            isDone[0] = lines.get(0).contains(text) || Iterables.getLast(lines).contains(text);
            out.addAll(isDone[0] ? change.apply(List.of(statement)) : List.of(statement.map(this)));
          }
        });
  }

  private Function function() {
    return program.functionsByName().get(name);
  }

  private Program rewritten(Rewriter rewriter) {
    return program.mapFunctions(
        each -> each.name().equals(name) ? each.withBody(rewriter.block(each.body())) : each);
  }
}
