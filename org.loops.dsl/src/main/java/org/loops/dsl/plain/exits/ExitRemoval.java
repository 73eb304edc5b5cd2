package org.loops.dsl.plain.exits;

import static org.loops.dsl.plain.exits.ExitPaths.exits;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Statement.Label;
import org.loops.dsl.ir.Variable;

/**
 * Rewrites labelled blocks and their exits as {@code if} and {@code while}.
 *
 * <pre>
 * done: { if c { a; exit done; } b; }   becomes   if c { a; } else { b; }
 * </pre>
 *
 * <p>Where it can, it moves what follows an exit into the other side of the exit's branch. Where
 * paths must join first, as at the end of a loop, a {@link Signal} tells them apart. The target
 * chooses the signal for two continuations, and a register holds that for more.
 */
public record ExitRemoval(Signals signals, Set<Variable> readAfterLoops, Site site) {
  /** What runs last on each path out of some code. It only sends a signal, so it may repeat. */
  private record Epilogues(List<Statement> atEnd, Map<Label, List<Statement>> atExit) {
    Epilogues endingAt(Label label) {
      Map<Label, List<Statement>> more = new HashMap<>(atExit);
      more.put(label, atEnd);
      return new Epilogues(atEnd, more);
    }
  }

  private static final int MOST_REPEATED = 12;
  private static final int MOST_NESTED = 32;
  private static final Epilogues NONE = new Epilogues(List.of(), Map.of());

  public static Function rewrite(Function function, Signals signals) {
    Set<Variable> read = GuardedIterations.readOutsideTheirLoops(function);
    return function.withBody(
        new ExitRemoval(signals, read, function.site()).rewrite(function.body()));
  }

  /** Takes a block that no exit leaves. */
  private List<Statement> rewrite(List<Statement> block) {
    List<Statement> out = new ArrayList<>();
    for (Statement statement : block) {
      if (statement instanceof Statement.Labelled labelled) {
        ExitRemoval removal = new ExitRemoval(signals, readAfterLoops, labelled.site().bare());
        out.addAll(removal.block(labelled.body(), NONE.endingAt(labelled.label())));
      } else {
        out.add(statement.withBlocks(this::rewrite));
      }
    }
    return out;
  }

  private List<Statement> block(List<Statement> block, Epilogues epilogues) {
    int[] leaving =
        IntStream.range(0, block.size()).filter(at -> !exits(block.get(at)).isEmpty()).toArray();
    if (leaving.length == 0) {
      return concat(rewrite(block), epilogues.atEnd());
    }
    int first = leaving[0];
    int middle = 1 + leaving[leaving.length / 2];
    // Each exit in a row nests the text one level deeper, so a long row is joined in its middle.
    boolean joins =
        leaving.length > MOST_NESTED
            && !ExitPaths.passesArray(
                block.subList(first, middle), block.subList(middle, block.size()));
    int next = joins ? middle : first + 1;
    List<Statement> rest = block.subList(next, block.size());
    return concat(
        rewrite(block.subList(0, first)),
        next == first + 1
            ? leaving(block.get(first), rest, epilogues)
            : joinedAfter(block.subList(first, next), block(rest, epilogues), epilogues.atExit()));
  }

  /** The inline variables that those statements set keep their values across the join. */
  private List<Statement> joinedAfter(
      List<Statement> early, List<Statement> usual, Map<Label, List<Statement>> atExit) {
    InlineReplay replay = InlineReplay.of(early, site);
    Statement joined = new Statement.Labelled(new Label(), early, site);
    return concat(replay.before(), joining(joined, concat(replay.after(), usual), atExit));
  }

  /** A statement that an exit leaves, and the rest of its block. */
  private List<Statement> leaving(Statement statement, List<Statement> rest, Epilogues epilogues) {
    if (statement instanceof Statement.Exit exit) {
      return epilogues.atExit().get(exit.label());
    }
    if (statement instanceof Statement.If choice
        && choice.then().size() == 2
        && choice.then().get(0) instanceof Statement.Assign start
        && choice.then().get(1) instanceof Statement.While search
        && start.value() instanceof Expr.Constant
        && isSearch(search)
        && start.target().equals(search.condition().operands().get(0))) {
      // Nothing reads the position of a search that never ran, but jasminc cannot see that. It
      // would keep a register all along for a variable that some path leaves unset.
      Statement guarded =
          new Statement.If(choice.condition(), List.of(search), choice.otherwise(), choice.site());
      return concat(List.of(start), leaving(guarded, rest, epilogues));
    }
    if (statement instanceof Statement.If choice
        && (endsInExit(choice.then())
            || endsInExit(choice.otherwise())
            || isWorthRepeating(rest, choice))) {
      return List.of(choice.withBlocks(side -> block(concat(side, rest), epilogues)));
    }
    if (statement instanceof Statement.Labelled labelled && rest.isEmpty()) {
      return block(labelled.body(), epilogues.endingAt(labelled.label()));
    }
    if (statement instanceof Statement.Labelled labelled && endsInExit(labelled.body())) {
      return twoWay(labelled, rest, epilogues);
    }
    return statement instanceof Statement.While loop
        ? loop(loop, rest, epilogues)
        : joining(statement, block(rest, epilogues), epilogues.atExit());
  }

  /**
   * Writes {@code other: { test; a; exit end; } b} as an {@code if} with an {@code else}, so that
   * readers and analyses see that exactly one of {@code a} and {@code b} runs.
   */
  private List<Statement> twoWay(
      Statement.Labelled other, List<Statement> rest, Epilogues epilogues) {
    List<Statement> body = other.body();
    int split = body.size();
    while (split > 0 && !exits(body.get(split - 1)).contains(other.label())) {
      split--;
    }
    // A loop's last update of the msf stays with it.
    if (split > 0 && split < body.size() && body.get(split).is(Operator.Kind.UPDATE_MSF)) {
      split++;
    }
    Map<Label, List<Statement>> atExit = new HashMap<>(epilogues.atExit());
    atExit.put(other.label(), block(rest, epilogues));
    return joinedAfter(
        body.subList(0, split), block(body.subList(split, body.size()), epilogues), atExit);
  }

  /** The statement, with all its paths joined at its end, then a branch to what each leads to. */
  private List<Statement> joining(
      Statement statement, List<Statement> usual, Map<Label, List<Statement>> atExit) {
    Continuations continuations = Continuations.of(statement, usual, atExit, signals, site);
    Epilogues sending = new Epilogues(continuations.signal().send(0), continuations.atExits());
    if (!(statement instanceof Statement.For loop)) {
      return concat(block(List.of(statement), sending), continuations.dispatch(0));
    }
    List<Statement> copies =
        new GuardedIterations(loop)
            .rewrite(
                readAfterLoops.contains(loop.counter().variable()),
                (copy, isFirst) -> continuations.unlessLeft(block(copy, sending), isFirst));
    return concat(concat(sending.atEnd(), copies), continuations.dispatch(0));
  }

  /** The loop's own test moves into its iteration as one more exit, and the signal replaces it. */
  private List<Statement> loop(Statement.While loop, List<Statement> rest, Epilogues epilogues) {
    Map<Label, List<Statement>> atExit = new HashMap<>(epilogues.atExit());
    List<Statement> iteration = concat(loop.before(), loop.body());
    if (!loop.condition().equals(new Expr.Truth(true))) {
      int afterTest = stepsAfterTest(rest);
      List<Statement> usual = block(rest.subList(afterTest, rest.size()), epilogues);
      Optional<Signals.Search> ends =
          afterTest == 0
                  && isSearch(loop)
                  && !usual.equals(atExit.get(Iterables.getOnlyElement(exits(loop))))
              ? signals.search((Expr.Binary) loop.condition(), site)
              : Optional.empty();
      if (ends.isPresent()) {
        return search(loop, ends.get(), Continuations.of(loop, usual, atExit, signals, site));
      }
      Label done = new Label();
      atExit.put(done, usual);
      List<Statement> ending =
          concat(rest.subList(0, afterTest), List.of(new Statement.Exit(done, site)));
      iteration =
          concat(
              loop.before(),
              List.of(new Statement.If(loop.condition(), loop.body(), ending, site)));
    }
    Statement endless = loop.with(iteration, new Expr.Truth(true), List.of());
    Continuations continuations = Continuations.of(endless, List.of(), atExit, signals, site);
    List<Statement> signalling =
        block(iteration, new Epilogues(continuations.signal().send(0), continuations.atExits()));
    Statement.While tested = loop.with(signalling, continuations.signal().is(0), List.of());
    return concat(continuations.hardening().loop(tested), continuations.dispatch(1));
  }

  /**
   * How many of the statements after a loop must directly follow its failed test: an update of the
   * msf, and a last assignment such as the one that undoes the counter's step.
   */
  private static int stepsAfterTest(List<Statement> rest) {
    int updates = !rest.isEmpty() && rest.get(0).is(Operator.Kind.UPDATE_MSF) ? 1 : 0;
    return updates
        + (rest.size() == updates + 1 && rest.get(updates) instanceof Statement.Assign ? 1 : 0);
  }

  /** Whether this is a loop that lowering has made over a domain, and that one label leaves. */
  private static boolean isSearch(Statement.While loop) {
    return loop.counter().isPresent()
        && loop.condition() instanceof Expr.Binary more
        && more.op() == BinaryOp.NOT_EQUAL
        && Statement.exits(loop.before()).size() == 1;
  }

  /**
   * {@code while { body } (position != last) { advance }} can go on, run out of elements or exit.
   * The processor may tell these three apart without a register.
   */
  private List<Statement> search(
      Statement.While loop, Signals.Search ends, Continuations continuations) {
    Label found = Iterables.getOnlyElement(exits(loop));
    Epilogues epilogues = new Epilogues(ends.atEnd(), Map.of(found, ends.atExit()));
    Statement search = loop.with(block(loop.before(), epilogues), ends.goesOn(), loop.body());
    return concat(List.of(search), continuations.dispatch(0));
  }

  /** A short {@code else} of a match is written for each test, so that exactly one side runs. */
  private static boolean isWorthRepeating(List<Statement> rest, Statement.If choice) {
    List<Statement> repeated = Statement.flatten(rest);
    return rest.isEmpty()
        || (repeated.size() <= MOST_REPEATED
            && choice.then().stream().noneMatch(Statement.While.class::isInstance)
            && repeated.stream()
                .noneMatch(
                    each -> each instanceof Statement.Labelled || each instanceof Statement.Exit));
  }

  private static boolean endsInExit(List<Statement> block) {
    return !block.isEmpty() && Iterables.getLast(block) instanceof Statement.Exit;
  }

  private static List<Statement> concat(List<Statement> first, List<Statement> second) {
    return ImmutableList.<Statement>builder().addAll(first).addAll(second).build();
  }
}
