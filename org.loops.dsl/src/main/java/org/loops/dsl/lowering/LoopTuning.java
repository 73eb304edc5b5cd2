package org.loops.dsl.lowering;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Values;

/**
 * Gives the run-time loops that lowering has made the shapes that run fastest, and that Jasmin has
 * no words for. It takes and gives a lowered program, and leaves the programmer's own {@code while}
 * loops as they are, and those that update an msf.
 */
public final class LoopTuning {
  private LoopTuning() {}

  public static Program tune(Program lowered) {
    return lowered.mapFunctions(function -> function.withBody(block(function.body())));
  }

  private static List<Statement> block(List<Statement> block) {
    List<Statement> out = new ArrayList<>(block.size());
    for (Statement each : block) {
      Statement statement = each.withBlocks(LoopTuning::block);
      if (statement instanceof Statement.While loop
          && loop.counter().isPresent()
          && loop.condition() instanceof Expr.Binary) {
        out.add(loop.before().isEmpty() ? withGuardOutside(loop) : rotated(loop, out));
      } else {
        out.add(statement);
      }
    }
    return List.copyOf(out);
  }

  /**
   * {@code x = a; while { body } (x != b) { x += 1; }} starts one step early and steps first, which
   * saves the jump into the loop. The last statements before it set the variables that it steps.
   */
  private static Statement rotated(Statement.While loop, List<Statement> before) {
    int first = before.size() - loop.body().size();
    for (int at = 0; at < loop.body().size(); at++) {
      Statement.Assign start = (Statement.Assign) before.get(first + at);
      Expr.Binary step = (Expr.Binary) ((Statement.Assign) loop.body().get(at)).value();
      BinaryOp back = step.op() == BinaryOp.ADD ? BinaryOp.SUBTRACT : BinaryOp.ADD;
      Expr early = Values.apply(back, start.value(), step.right());
      before.set(first + at, new Statement.Assign(start.target(), early, start.site()));
    }
    List<Statement> iteration =
        Stream.concat(loop.body().stream(), loop.before().stream()).toList();
    return loop.with(iteration, loop.condition(), List.of());
  }

  /**
   * Moves the rare exit of a counted loop behind it, so that the guard is a branch not taken:
   * {@code if wrapped { x = b; }} in the body becomes {@code if wrapped { exit; }}, with {@code x =
   * b;} there.
   */
  private static Statement withGuardOutside(Statement.While loop) {
    Site site = loop.site().bare();
    Statement.Label wrap = new Statement.Label();
    Statement.Label done = new Statement.Label();
    List<Statement> wayOut = new ArrayList<>();
    List<Statement> body = leaving(loop.body(), new Statement.Exit(wrap, site), wayOut);
    if (wayOut.isEmpty()) {
      return loop;
    }
    List<Statement> usual =
        List.of(loop.with(List.of(), loop.condition(), body), new Statement.Exit(done, site));
    return new Statement.Labelled(
        done, List.of(new Statement.Labelled(wrap, usual, site), wayOut.get(0)), site);
  }

  /** Puts the exit in the guard, which ends the body, perhaps inside a compile-time choice. */
  private static List<Statement> leaving(
      List<Statement> body, Statement.Exit exit, List<Statement> wayOut) {
    if (body.isEmpty() || !(Iterables.getLast(body) instanceof Statement.If last)) {
      return body;
    }
    List<Statement> changed = new ArrayList<>(body.subList(0, body.size() - 1));
    if (Values.isStatic(last.condition())) {
      changed.add(last.withBlocks(side -> leaving(side, exit, wayOut)));
    } else {
      wayOut.addAll(last.then());
      changed.add(new Statement.If(last.condition(), List.of(exit), List.of(), last.site()));
    }
    return List.copyOf(changed);
  }
}
