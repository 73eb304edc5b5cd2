package org.loops.dsl.lowering;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Statement.Label;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * Replaces the exits from a labelled block by one register, {@code leaving}. Each block has a
 * level, above the levels of the blocks inside it. An exit sets the register to its block's level,
 * and what follows an exit in a block of level n runs only while {@code leaving < n}.
 */
final class ExitRemoval {
  private final Site site;
  private final Place.Var leaving;
  private final Map<Label, Integer> levels = new HashMap<>();

  private boolean mayBeSet = true;

  private ExitRemoval(Site site) {
    this.site = site.withAnnotations(Annotations.NONE);
    this.leaving = Variable.of("leaving", Type.Word.U32, Storage.REG, site.span()).at(site.span());
  }

  /** Takes a block that no exit leaves. Such blocks inside it are kept, for a call of their own. */
  static List<Statement> rewrite(Statement.Labelled block) {
    ExitRemoval removal = new ExitRemoval(block.site());
    List<Statement> out = new ArrayList<>();
    removal.clear(out);
    if (!removal.twoWayChoice(block, out)) {
      removal.labelled(block, out);
    }
    return out;
  }

  private void labelled(Statement.Labelled block, List<Statement> out) {
    int level = level(block);
    levels.put(block.label(), level);
    sequence(block.body(), level, out);
  }

  /**
   * Writes {@code end: { other: { test; a; exit end; } b; }} as an {@code if} with an {@code else},
   * so that readers and analyses see that exactly one side runs. The register then does not tell
   * whether {@code end} was left, so this is only for an outermost block.
   */
  private boolean twoWayChoice(Statement.Labelled end, List<Statement> out) {
    if (end.body().isEmpty() || !(end.body().get(0) instanceof Statement.Labelled other)) {
      return false;
    }
    List<Statement> inner = other.body();
    if (inner.isEmpty()
        || !(inner.get(inner.size() - 1) instanceof Statement.Exit exit
            && exit.label().equals(end.label()))) {
      return false;
    }
    int split = inner.size() - 1;
    while (split > 0 && exits(List.of(inner.get(split - 1))).isEmpty()) {
      split--;
    }
    Statement.Labelled test = new Statement.Labelled(other.label(), inner.subList(0, split), site);
    List<Statement> first = inner.subList(split, inner.size() - 1);
    List<Statement> second = end.body().subList(1, end.body().size());
    if (!exits(List.of(test)).isEmpty() || !exits(second).isEmpty()) {
      return false;
    }
    labelled(test, out);
    out.add(branch(running(level(test)), first, second));
    return true;
  }

  private void sequence(List<Statement> block, int level, List<Statement> out) {
    for (int at = 0; at < block.size(); at++) {
      Statement statement = block.get(at);
      List<Statement> rest = block.subList(at + 1, block.size());
      if (exits(List.of(statement)).isEmpty()) {
        out.add(statement);
      } else if (statement instanceof Statement.Exit exit) {
        out.add(set(levels.get(exit.label())));
        return;
      } else if (statement instanceof Statement.If choice
          && choice.otherwise().isEmpty()
          && endsInExit(choice.then())) {
        out.add(branch(choice.condition(), sequence(choice.then(), level), sequence(rest, level)));
        return;
      } else {
        compound(statement, level, out);
        if (!rest.isEmpty()) {
          out.add(branch(running(level), sequence(rest, level), List.of()));
        }
        return;
      }
    }
  }

  private List<Statement> sequence(List<Statement> block, int level) {
    List<Statement> out = new ArrayList<>();
    sequence(block, level, out);
    return out;
  }

  private void compound(Statement statement, int level, List<Statement> out) {
    if (statement instanceof Statement.If choice) {
      out.add(
          branch(
              choice.condition(),
              sequence(choice.then(), level),
              sequence(choice.otherwise(), level)));
    } else if (statement instanceof Statement.Labelled block) {
      clear(out);
      labelled(block, out);
    } else if (statement instanceof Statement.For loop) {
      mayBeSet = true;
      List<Statement> copy =
          List.of(branch(running(level), sequence(loop.body(), level), List.of()));
      out.add(
          new Statement.For(
              loop.counter(), loop.start(), loop.bound(), loop.down(), copy, loop.site()));
    } else {
      repeat((Statement.While) statement, out);
    }
  }

  /** The loop's own test becomes one more exit, so that the only condition is on the register. */
  private void repeat(Statement.While loop, List<Statement> out) {
    Label end = new Label();
    int level = level(loop);
    levels.put(end, level);
    List<Statement> turn = new ArrayList<>(loop.before());
    if (!loop.condition().equals(new Expr.Truth(true))) {
      turn.add(
          branch(
              Values.is(loop.condition(), false),
              List.of(new Statement.Exit(end, site)),
              List.of()));
    }
    turn.addAll(loop.body());
    clear(out);
    mayBeSet = true;
    out.add(loop.with(sequence(turn, level), running(level), List.of()));
  }

  private static int level(Statement statement) {
    int inner = 0;
    for (List<Statement> block : statement.blocks()) {
      for (Statement nested : block) {
        inner = Math.max(inner, exits(List.of(nested)).isEmpty() ? 0 : level(nested));
      }
    }
    return statement instanceof Statement.Labelled || statement instanceof Statement.While
        ? inner + 1
        : inner;
  }

  /** The labels outside the block that it may go to. */
  private static Set<Label> exits(List<Statement> block) {
    Set<Label> inside = new HashSet<>();
    Set<Label> outside = new HashSet<>();
    Statement.walk(
        block,
        statement -> {
          if (statement instanceof Statement.Labelled labelled) {
            inside.add(labelled.label());
          } else if (statement instanceof Statement.Exit exit && !inside.contains(exit.label())) {
            outside.add(exit.label());
          }
        });
    return outside;
  }

  private static boolean endsInExit(List<Statement> block) {
    return !block.isEmpty() && block.get(block.size() - 1) instanceof Statement.Exit;
  }

  private Statement branch(Expr condition, List<Statement> then, List<Statement> otherwise) {
    return then.isEmpty()
        ? new Statement.If(Values.is(condition, false), otherwise, then, site)
        : new Statement.If(condition, then, otherwise, site);
  }

  private Expr running(int level) {
    return Values.apply(BinaryOp.LESS, leaving, Expr.word(level, Type.Word.U32));
  }

  /**
   * A block starts with the register clear, though an earlier one of its level may have been left.
   */
  private void clear(List<Statement> out) {
    if (mayBeSet) {
      out.add(set(0));
    }
  }

  private Statement set(int level) {
    mayBeSet = level != 0;
    return new Statement.Assign(leaving, Expr.word(level, Type.Word.U32), site);
  }
}
