package org.loops.dsl.ir.analysis;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;

/**
 * A hint from vector code to the validator: how far the plain loop would be here. It stands in the
 * tree as an {@code if false}, so it does nothing, and it is dropped before the next step.
 *
 * @param loop the head of the plain loop
 * @param facts conditions that hold here, and that later proofs need
 * @param view statements that would bring the {@code carried} variables up to date
 */
public record Checkpoint(
    Span loop, Stretch stretch, List<Expr> facts, List<Statement> view, List<Variable> carried) {
  static final Expr NEVER = new Expr.Truth(false);
  private static final int MENTIONS = 3;

  /** The name of each variable that a {@link #note} sets, which no programmer can give. */
  public static final String NOTE = "#note";

  /** What else is worth proving at a checkpoint. */
  public enum Trait {
    /** The plain loop is yet to start, and nothing else is said. */
    ENTERS,
    /** The blocks begin here, and none goes back any further. */
    BEGINS,
    /** Accumulators have just been set, to what may be neutral only beside an element. */
    ABSORBS,
    /** Paths meet here, and the facts say all that is worth knowing of the position. */
    FORGETS,
    /** A block starts here, and runs each of its inner loops once for all its iterations. */
    INTERLEAVES,
    /** This is the head of the plain loop after the blocks. */
    RUNS_PLAINLY,
    /** The search is for several elements, and the block's hits were too few. */
    COUNTS_HITS,
    /** What is left has a long term, and is better known by a name. */
    NAMES_LEFT,
    /** The position may be one that the plain loop has passed. */
    GOES_BACK,
    /** What is left is all that the plain loop has, since it runs only if something is left. */
    COUNTS_ALL,
    /** A count or a test of addresses relies on the loop being of a length that can be run. */
    MEASURES,
    /** Later blocks stay in the pages that the next iteration reads. */
    PAGES,
    /** They may also be in the pages that the iteration before it has read. */
    EARLIER_PAGES,
    /** The next blocks may read what their iterations would not get to. */
    READS_AHEAD,
    /** They may read what only the iterations after theirs are sure to. */
    READS_ON
  }

  /**
   * Iterations of the plain loop.
   *
   * @param from the position of the first
   * @param done how many of them the vector code has done
   * @param sure so many exist, at least
   * @param left the loop goes on at least this far, in whole steps
   * @param spare and then for so many iterations more
   * @param hits of a search. If no iteration is {@code done}, it is about to skip to the first hit
   */
  public record Stretch(
      Expr from, int done, int sure, Expr left, int spare, Set<Trait> traits, Optional<Mask> hits) {
    /** One that says where the plain loop is, and that it has so many more iterations. */
    public static Stretch at(Expr from, int sure) {
      return new Stretch(from, 0, sure, Values.ZERO, 0, Set.of(), Optional.empty());
    }

    public Stretch withDone(int iterations, Optional<Mask> mask) {
      return new Stretch(from, iterations, sure, left, spare, traits, mask);
    }

    public Stretch withLeft(Expr span, int iterations) {
      return new Stretch(from, done, sure, span, iterations, traits, hits);
    }

    public Stretch with(Trait trait, boolean applies) {
      return applies
          ? new Stretch(from, done, sure, left, spare, Sets.union(traits, Set.of(trait)), hits)
          : this;
    }

    private List<Expr> inputs() {
      List<Expr> inputs =
          new ArrayList<>(
              List.of(from, Expr.integer(done), Expr.integer(sure), left, Expr.integer(spare)));
      Stream.of(Trait.values()).forEach(each -> inputs.add(new Expr.Truth(traits.contains(each))));
      hits.ifPresent(
          mask ->
              inputs.addAll(
                  List.of(
                      mask.word,
                      mask.flipped,
                      Expr.integer(mask.width),
                      new Expr.Truth(mask.descends),
                      mask.measure)));
      return inputs;
    }

    private static Stretch of(Iterator<Expr> inputs) {
      IntSupplier number = () -> ((Expr.Constant) inputs.next()).value().intValueExact();
      BooleanSupplier truth = () -> !inputs.next().equals(NEVER);
      Stretch stretch =
          new Stretch(
              inputs.next(),
              number.getAsInt(),
              number.getAsInt(),
              inputs.next(),
              number.getAsInt(),
              Set.of(),
              Optional.empty());
      for (Trait trait : Trait.values()) {
        stretch = stretch.with(trait, truth.getAsBoolean());
      }
      return inputs.hasNext()
          ? stretch.withDone(
              stretch.done,
              Optional.of(
                  new Mask(
                      (Place.Var) inputs.next(),
                      inputs.next(),
                      number.getAsInt(),
                      truth.getAsBoolean(),
                      inputs.next())))
          : stretch;
    }
  }

  /**
   * A word with so many bits for each iteration of a block, which a hit sets.
   *
   * @param flipped those of its bits that a hit clears instead
   * @param measure once the view has run, the number of hits or of the misses before the first
   */
  public record Mask(Place.Var word, Expr flipped, int width, boolean descends, Expr measure) {
    public Mask withMeasure(Expr count) {
      return new Mask(word, flipped, width, descends, count);
    }
  }

  public Checkpoint withView(List<Statement> other) {
    return new Checkpoint(loop, stretch, facts, other, carried);
  }

  /** Its expressions stand in statements, so that a {@link Rewriter} reaches them. */
  public Statement toStatement() {
    List<Statement> block = new ArrayList<>();
    block.add(mention(stretch.inputs(), loop));

    block.add(mention(facts, loop));
    block.add(mention(carried.stream().<Expr>map(each -> each.at(loop)).toList(), loop));
    block.addAll(view);
    return new Statement.If(NEVER, block, List.of(), site(loop));
  }

  static Statement mention(List<Expr> inputs, Span loop) {
    Operator nothing = new Operator.Primitive(Operator.Kind.DECLASSIFY, Long.SIZE);
    return new Statement.Operation(List.of(), nothing, inputs, site(loop));
  }

  /** Keeps a value for the facts of later checkpoints, and is dropped with them. */
  public static Statement note(Place.Var variable, Expr value) {
    return new Statement.Assign(variable, value, site(variable.span()));
  }

  /** A new variable for a {@link #note} of that place. */
  public static Place.Var noteFor(Place like) {
    Storage storage = like.type() instanceof Type.Array ? Storage.STACK : Storage.REG;
    return Variable.of(NOTE, like.type(), storage, like.span()).at(like.span());
  }

  static Site site(Span span) {
    return Site.at(span, Annotations.of(KnownAnnotation.VECTOR));
  }

  public static Optional<Checkpoint> of(Statement statement) {
    if (!(isCheckpoint(statement) && statement instanceof Statement.If hint)) {
      return Optional.empty();
    }
    List<Statement> block = hint.then();

    return Optional.of(
        new Checkpoint(
            hint.site().span(),
            Stretch.of(block.get(0).inputs().iterator()),
            block.get(1).inputs(),
            block.subList(MENTIONS, block.size()),
            block.get(2).inputs().stream().map(each -> ((Place.Var) each).variable()).toList()));
  }

  static boolean isNeverRun(Statement statement) {
    return statement.site().has(KnownAnnotation.VECTOR)
        && statement instanceof Statement.If branch
        && branch.condition().equals(NEVER)
        && branch.otherwise().isEmpty();
  }

  private static boolean isCheckpoint(Statement statement) {
    return isNeverRun(statement)
        && statement.blocks().get(0).stream()
            .limit(1)
            .anyMatch(
                first ->
                    first.is(Operator.Kind.DECLASSIFY) && first.site().has(KnownAnnotation.VECTOR));
  }

  /** Whether it is a checkpoint, a lemma, an {@link Appending} or a note. */
  static boolean isHint(Statement statement) {
    return isCheckpoint(statement)
        || Lemma.of(statement).isPresent()
        || Appending.is(statement)
        || (statement.site().has(KnownAnnotation.VECTOR)
            && statement instanceof Statement.Assign assign
            && assign.target() instanceof Place.Var whole
            && whole.variable().name().equals(NOTE));
  }

  /** Whether it is marked as a loop or a branch inside a block. */
  public static boolean isInBlock(Statement statement) {
    return (statement instanceof Statement.While || statement instanceof Statement.If)
        && statement.site().has(KnownAnnotation.VECTOR)
        && !statement.isQuantified()
        && !isHint(statement);
  }

  /** A loop or a branch with that mark. Nothing may take it for a loop over a domain. */
  public static Statement inBlock(Statement control) {
    return at(control, control.site().withAnnotations(Annotations.of(KnownAnnotation.VECTOR)));
  }

  private static Statement at(Statement control, Site site) {
    if (control instanceof Statement.While loop) {
      return new Statement.While(
          loop.before(), loop.condition(), loop.body(), Optional.empty(), site);
    }
    return control.withSite(site);
  }

  /** The function without its hints and marks. */
  public static Function dropAll(Function function) {
    return function.map(
        new Rewriter() {
          @Override
          public void statement(Statement statement, List<Statement> out) {
            if (isInBlock(statement)) {
              out.add(at(statement, statement.site().bare()).map(this));
            } else if (!isHint(statement)) {
              out.add(statement.map(this));
            }
          }
        });
  }
}
