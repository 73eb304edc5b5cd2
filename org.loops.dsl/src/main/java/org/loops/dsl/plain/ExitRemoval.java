package org.loops.dsl.plain;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Statement.Label;
import org.loops.dsl.ir.Type;

/**
 * Rewrites labelled blocks and their exits as {@code if} and {@code while}, without a register.
 *
 * <p>Where it can, it moves what follows an exit into the other side of the exit's branch. Where
 * paths must join first, as at the end of a loop, each sets or clears the carry flag as its last
 * step, and an {@code if} directly after the join tells them apart. One flag is enough, since
 * lowering never leaves a statement towards two labels.
 */
final class ExitRemoval {
  /**
   * What runs last on each way out of some code. A landing only sets flags, so it may be repeated.
   */
  private record Landings(List<Statement> atEnd, Map<Label, List<Statement>> atExit) {
    Landings endingAt(Label label) {
      Map<Label, List<Statement>> more = new HashMap<>(atExit);
      more.put(label, atEnd);
      return new Landings(atEnd, more);
    }
  }

  private static final int MOST_REPEATED = 12;

  private static final Landings NONE = new Landings(List.of(), Map.of());

  private final ExitFlags flags;

  private ExitRemoval(ExitFlags flags) {
    this.flags = flags;
  }

  /** Takes a block that no exit leaves. */
  static List<Statement> rewrite(List<Statement> block, Instructions instructions) {
    return rewrite(block, new ExitFlags.Variables(instructions));
  }

  private static List<Statement> rewrite(List<Statement> block, ExitFlags.Variables variables) {
    List<Statement> out = new ArrayList<>();
    for (Statement statement : block) {
      if (statement instanceof Statement.Labelled labelled) {
        ExitRemoval removal = new ExitRemoval(new ExitFlags(variables, labelled.site()));
        out.addAll(removal.block(labelled.body(), NONE.endingAt(labelled.label())));
      } else {
        out.add(statement.withBlocks(nested -> rewrite(nested, variables)));
      }
    }
    return out;
  }

  private List<Statement> block(List<Statement> block, Landings landings) {
    int first = Iterables.indexOf(block, statement -> !exits(statement).isEmpty());
    if (first < 0) {
      return concat(rewrite(block, flags.variables()), landings.atEnd());
    }
    return concat(
        rewrite(block.subList(0, first), flags.variables()),
        leaving(block.get(first), block.subList(first + 1, block.size()), landings));
  }

  /** A statement that an exit leaves, and the rest of its block. */
  private List<Statement> leaving(Statement statement, List<Statement> rest, Landings landings) {
    if (statement instanceof Statement.Exit exit) {
      return landings.atExit().get(exit.label());
    }
    if (statement instanceof Statement.If choice
        && choice.then().size() == 2
        && choice.then().get(0) instanceof Statement.Assign start
        && choice.then().get(1) instanceof Statement.While search
        && start.value() instanceof Expr.Constant) {
      // Nothing reads the position of a search that never ran, but jasminc cannot see that. It
      // would
      // keep a register all along for a variable that some path leaves unset.
      Statement guarded =
          new Statement.If(choice.condition(), List.of(search), choice.otherwise(), choice.site());
      return concat(List.of(start), leaving(guarded, rest, landings));
    }
    if (statement instanceof Statement.If choice
        && (endsInExit(choice.then())
            || endsInExit(choice.otherwise())
            || isWorthRepeating(rest, choice))) {
      return List.of(choice.withBlocks(side -> block(concat(side, rest), landings)));
    }
    if (statement instanceof Statement.Labelled labelled && rest.isEmpty()) {
      return block(labelled.body(), landings.endingAt(labelled.label()));
    }
    if (statement instanceof Statement.Labelled labelled && endsInExit(labelled.body())) {
      return twoWay(labelled, rest, landings);
    }
    Label label = Iterables.getOnlyElement(exits(statement));
    List<Statement> landing = landings.atExit().get(label);
    if (statement instanceof Statement.While loop
        && loop.condition().equals(new Expr.Truth(true))) {
      List<Statement> turn = signalling(concat(loop.before(), loop.body()), label);
      return concat(List.of(loop.with(turn, Expr.not(flags.exited()), List.of())), landing);
    }
    return concat(signalling(statement, label), flags.dispatch(landing, block(rest, landings)));
  }

  /**
   * Writes {@code other: { test; a; exit end; } b} as an {@code if} with an {@code else}, so that
   * readers and analyses see that exactly one of {@code a} and {@code b} runs.
   */
  private List<Statement> twoWay(
      Statement.Labelled other, List<Statement> rest, Landings landings) {
    List<Statement> body = other.body();
    int split = body.size();
    while (split > 0 && !exits(body.get(split - 1)).contains(other.label())) {
      split--;
    }
    return concat(
        signalling(body.subList(0, split), other.label()),
        flags.dispatch(block(rest, landings), block(body.subList(split, body.size()), landings)));
  }

  /** The code, ending with the flag set if it left towards the label, and clear if it did not. */
  private List<Statement> signalling(List<Statement> block, Label label) {
    return block(block, new Landings(flags.clear(), Map.of(label, flags.set())));
  }

  private List<Statement> signalling(Statement statement, Label label) {
    if (statement instanceof Statement.For loop) {
      // The first copy always runs, so what it sets has a value on every path.
      Expr isFirst = Expr.Binary.of(BinaryOp.EQUAL, loop.counter(), loop.start(), Type.INT);
      Expr runs = Expr.Binary.of(BinaryOp.OR, isFirst, Expr.not(flags.exited()), Type.BOOL);
      return concat(
          flags.clear(),
          List.of(loop.withBlocks(body -> List.of(flags.when(runs, signalling(body, label))))));
    }
    return statement instanceof Statement.While loop
        ? List.of(search(loop, label))
        : signalling(List.of(statement), label);
  }

  /**
   * {@code while { turn } (position != last) { advance }} has three ways on from its turn, so the
   * zero flag says whether the loop ends and the carry flag says why.
   */
  private Statement search(Statement.While loop, Label label) {
    if (!(loop.condition() instanceof Expr.Binary more && more.op() == BinaryOp.NOT_EQUAL)) {
      throw new IllegalArgumentException(loop.site().span() + ": an exit from no search");
    }
    Landings landings =
        new Landings(
            flags.compare(more), Map.of(label, concat(flags.finish(more.left()), flags.set())));
    return loop.with(block(loop.before(), landings), Expr.not(flags.finished()), loop.body());
  }

  /** A short {@code else} of a match is written for each test, so that exactly one side runs. */
  private static boolean isWorthRepeating(List<Statement> rest, Statement.If choice) {
    List<Statement> repeated = new ArrayList<>();
    Statement.walk(rest, repeated::add);
    return rest.isEmpty()
        || (repeated.size() <= MOST_REPEATED
            && choice.then().stream().noneMatch(Statement.While.class::isInstance)
            && repeated.stream()
                .noneMatch(
                    each -> each instanceof Statement.Labelled || each instanceof Statement.Exit));
  }

  /** The labels outside the statement that it may go to. */
  private static Set<Label> exits(Statement statement) {
    Set<Label> inside = new HashSet<>();
    Set<Label> outside = new HashSet<>();
    Statement.walk(
        List.of(statement),
        each -> {
          if (each instanceof Statement.Labelled labelled) {
            inside.add(labelled.label());
          } else if (each instanceof Statement.Exit exit && !inside.contains(exit.label())) {
            outside.add(exit.label());
          }
        });
    return outside;
  }

  private static boolean endsInExit(List<Statement> block) {
    return !block.isEmpty() && Iterables.getLast(block) instanceof Statement.Exit;
  }

  private static List<Statement> concat(List<Statement> first, List<Statement> second) {
    return ImmutableList.<Statement>builder().addAll(first).addAll(second).build();
  }
}
