package org.loops.dsl.lowering.vector.legality;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Checkpoint;
import org.loops.dsl.ir.analysis.Fragment;
import org.loops.dsl.lowering.vector.graph.AccessStream;
import org.loops.dsl.lowering.vector.graph.Node;

/**
 * Executes the inlined body of a loop once, on symbols, and refuses what has no vector form. For
 * {@code x = a[i]; s += x; p += 4;} it finds a load from {@code a}, a reduction {@code s} and an
 * induction variable {@code p}. Any other variable that is read before it is written is refused.
 * The segments of an inner loop are read once too, with anything in the variables that it sets.
 */
public final class IterationReader {

  /**
   * What is known of the loop around the body.
   *
   * @param position the address-sized variable from which the body takes its counter
   * @param isReadLater says of a variable whether code after the loop may read it
   * @param isReadElsewhere the same, if the loop itself is left aside when it runs again
   * @param hit in a search, is set to whether the iteration is a hit
   * @param reached is set to whether the plain loop makes the loads that follow
   * @param written the variables that the body writes in the source
   * @param exposed those that it may read, or write in part, before it overwrites them
   * @param declassifies whether a filter may show what the branches of the plain loop do
   */
  public record Setting(
      Site site,
      Node.Input position,
      Predicate<Variable> isReadLater,
      Predicate<Variable> isReadElsewhere,
      Optional<Search> search,
      Variable hit,
      Variable reached,
      Set<Variable> written,
      Set<Variable> exposed,
      boolean declassifies) {}

  private final Fragment fragment;
  private final Setting setting;
  private final Segmentation control;
  private final Liveness liveness;
  private final SegmentReader reader;
  private final CarriedValues carried;
  private final IfConversion branches;
  private final Set<Variable> own;

  /** The private arrays that stay in memory, and all of them. */
  private final Set<Variable> indexed = new HashSet<>();

  private final Set<Variable> privateArrays = new HashSet<>();
  private final Map<Statement.Label, Segment> segments = new LinkedHashMap<>();
  private boolean isLastIterationSeen;

  public static Iteration read(Fragment fragment, Setting setting) {
    IterationReader reader = new IterationReader(fragment, setting);
    return reader.finish(reader.block(reader.control.skeleton(), Optional.empty()));
  }

  private IterationReader(Fragment fragment, Setting setting) {
    this.fragment = fragment;
    this.setting = setting;
    this.own = fragment.origins().values().stream().map(Place.Named::variable).collect(toSet());
    ScalarReplacement.Result replaced =
        ScalarReplacement.of(
            inSource(Variable::isArray).block(InlinedBody.of(fragment.block())),
            setting.isReadLater());
    List<Statement> body = replaced.body();
    Map<Variable, Optional<Long>> steps = InlinedBody.steps(body);
    Set<Variable> exposed = Liveness.exposedIn(body);
    Set<Variable> moving = new HashSet<>(Sets.intersection(exposed, steps.keySet()));
    Set<Variable> handedOn =
        moving.stream()
            .filter(each -> !each.isArray() && steps.get(each).isEmpty())
            .collect(toSet());
    fragment
        .origins()
        .forEach(
            (variable, origin) -> {
              if (origin.variable().equals(setting.position().place().variable())) {
                moving.add(variable);
              }
            });
    List<ArrayGroup> written = ArrayGroup.writtenIn(body);
    Uniformity uniformity = new Uniformity(body, written, moving);
    boolean filters = setting.search().isEmpty() && FilterFinder.isIn(body, uniformity, handedOn);
    if (filters) {
      handedOn.addAll(setInSomeIterations(body, steps));
    }
    boolean hasControl = !filters && body.stream().anyMatch(each -> !each.blocks().isEmpty());
    written.stream()
        .filter(group -> setting.search().isEmpty() && (hasControl || !group.loads().isEmpty()))
        .filter(group -> group.parts().anyMatch(part -> !(part.index() instanceof Expr.Constant)))
        .filter(
            group ->
                group.mayBePrivate()
                    && group.parts().allMatch(part -> uniformity.isUniform(part.index())))
        .forEach(group -> indexed.addAll(group.arrays()));
    privateArrays.addAll(Sets.union(indexed, replaced.arrays()));
    this.control =
        filters
            ? Segmentation.ofFilter(body, uniformity, setting.site())
            : Segmentation.of(body, uniformity, setting.site());
    this.liveness = Liveness.ofAllIn(control.skeleton());
    this.reader =
        new SegmentReader(fragment, setting, uniformity, control.scalars(), steps, indexed);
    this.carried = new CarriedValues(reader, control, handedOn);
    this.branches = new IfConversion(reader, handedOn, liveness, this::isOwn);
  }

  /** The words that later code reads, and that an iteration may leave as they are. */
  private List<Variable> setInSomeIterations(
      List<Statement> body, Map<Variable, Optional<Long>> steps) {
    List<Variable> seen =
        steps.keySet().stream()
            .filter(each -> !each.isArray() && steps.get(each).isEmpty())
            .filter(each -> fragment.origins().containsKey(each))
            .filter(each -> setting.isReadLater().test(fragment.origins().get(each).variable()))
            .toList();
    return seen.stream().filter(Liveness.ofBlock(body, seen).atEntry()::contains).toList();
  }

  /** Puts the function's own variables, and cells of its register arrays, for those of the body. */
  private Rewriter inSource(Predicate<Variable> isWanted) {
    return new Rewriter() {
      @Override
      public Variable variable(Variable variable) {
        return isWanted.test(variable) && fragment.origins().containsKey(variable)
            ? fragment.origins().get(variable).variable()
            : variable;
      }

      @Override
      public Expr expr(Expr expr) {
        return expr instanceof Place.Var whole
                && isWanted.test(whole.variable())
                && fragment.origins().get(whole.variable()) instanceof Place.Element cell
            ? cell
            : expr.map(this);
      }
    };
  }

  /** Reads the segments, and gives the skeleton without their statements. */
  private List<Statement> block(List<Statement> block, Optional<Statement> around) {
    List<Statement> skeleton = new ArrayList<>();
    for (int at = 0; at < block.size(); at++) {
      Statement statement = block.get(at);
      if (statement instanceof Statement.Labelled segment) {
        segment(segment, at + 1 < block.size() ? Optional.of(block.get(at + 1)) : around);
        skeleton.add(segment.withBlocks(body -> List.of()));
      } else if (statement.blocks().isEmpty()) {
        statement.effects().writes().forEach(each -> reader.lastWrites.put(each, statement.site()));
        skeleton.add(statement);
      } else {
        skeleton.add(control(statement));
      }
    }
    return skeleton;
  }

  private Statement control(Statement statement) {
    if (setting.search().isPresent()) {
      throw Refusals.unsupported(
          statement.site(),
          "a branch or a loop inside a search",
          "unroll a loop with `#inline`, and choose with a conditional move");
    }
    List<Variable> arrays =
        Sets.union(liveness.before(statement), liveness.after(statement)).stream()
            .filter(Variable::isArray)
            .filter(Effects.within(statement).mentions()::contains)
            .toList();
    Statement done =
        statement.withBlocks(
            inner -> {
              List<Statement> skeleton = new ArrayList<>();
              reader.views.requireSameAfter(
                  arrays,
                  () -> skeleton.addAll(block(inner, Optional.of(statement))),
                  statement.site());
              return skeleton;
            });
    return Checkpoint.inBlock(done);
  }

  /** {@code next} is the control that follows it, or that it ends a block of. */
  private void segment(Statement.Labelled segment, Optional<Statement> next) {
    Set<Variable> liveBefore = reader.variables.inLanes(liveness.before(segment));
    PrivateCells cells = reader.read(segment.body(), branches::read);
    List<Reduction> reductions = carried.ofSegment(cells);
    Set<Variable> live = liveness.after(segment);
    Map<Variable, Node> results = next.map(each -> results(live, each)).orElse(Map.of());
    segments.put(
        segment.label(),
        new Segment(
            streams(),
            reductions,
            cells.loads(),
            cells.stores(),
            results,
            liveBefore,
            reader.variables.inLanes(live)));
  }

  private Map<Variable, Node> results(Set<Variable> live, Statement next) {
    if (reader.memory.skipsLoads()) {
      throw Refusals.unsupported(
          next.site(),
          "a quantified loop that is not unrolled",
          "unroll this loop with `#inline`, or move `#[vector]` to it");
    }
    Set<Variable> changing = Effects.within(next).writes();
    for (Variable array : Sets.filter(live, Variable::isArray)) {
      if (!reader.variables.lasts(array, reader.views.naming(array).offset(), changing)) {
        throw Refusals.access(
            next.site(),
            "the slice in `%s` starts at an index that may have changed after this"
                .formatted(array),
            "take the slice where it is used");
      }
    }
    Map<Variable, Node> results = reader.variables.leave(live, changing);
    results.forEach(
        (variable, value) -> {
          Site site = reader.lastWrites.get(variable);
          if (!(variable.type() instanceof Type.Word)) {
            throw Refusals.unsupported(
                site,
                "a `%s` that outlives an inner loop or a branch".formatted(variable.type()),
                "compute `%s` where it is used".formatted(variable));
          }
          carried.requireIndependence(value, site);
        });
    return results;
  }

  private boolean isOwn(Variable array) {
    return own.contains(array)
        || reader.globals.containsKey(array)
        || control.scalars().contains(array);
  }

  /** Those of the segment that was just read, without the cells that need no memory. */
  private List<StreamAccesses> streams() {
    List<StreamAccesses> streams = new ArrayList<>();
    for (StreamAccesses accesses : reader.memory.ofSegment()) {
      if (!Dependences.isScratch(
          accesses, reader.memory.ofSegment(), this::isOwn, control.hasControl())) {
        streams.add(accesses);
      } else if (accesses.isKept
          || accesses.stream.array().filter(setting.isReadLater().and(this::isOwn)).isPresent()) {
        isLastIterationSeen = true;
      }
    }
    return streams;
  }

  private Iteration finish(List<Statement> skeleton) {
    List<Node> inductions = new ArrayList<>(List.of(reader.position()));
    for (Variable variable : reader.lastWrites.keySet()) {
      Place.Named origin = fragment.origins().get(variable);
      Node before = reader.inputs.get(variable);
      if (before != null && before.carried.isEmpty()) {
        inductions.addAll(before.varies ? List.of(before) : List.of());
      } else if (origin != null && !carried.isUpToDate(variable)) {
        isLastIterationSeen |=
            (origin instanceof Place.Element && before == null
                    ? setting.isReadElsewhere()
                    : setting.isReadLater())
                .test(origin.variable());
      }
    }
    Optional<Variable> hit =
        reader.lastWrites.keySet().stream()
            .filter(each -> reader.standsFor(each, setting.hit()))
            .findAny();
    Optional<Node> isHit = hit.flatMap(reader.variables::get);
    isHit.ifPresent(value -> carried.requireIndependence(value, reader.lastWrites.get(hit.get())));
    Map<Variable, Variable> renamed =
        reader.views.finish(
            this::isOwn, array -> own.contains(array) && setting.isReadLater().test(array));
    isLastIterationSeen |= renamed.values().removeAll(indexed);
    SegmentedBody body =
        new SegmentedBody(
            inSource(each -> !control.scalars().contains(each)).block(skeleton),
            segments,
            control.scalars(),
            reader.onStack,
            privateArrays);
    PrivateCells.requireWrittenFirst(
        body, Sets.intersection(Sets.intersection(indexed, own), setting.exposed()));
    List<StreamAccesses> streams =
        segments.values().stream().flatMap(each -> each.streams().stream()).toList();
    List<AccessStream> tables =
        reader.memory.tables(each -> isOwn(each) && !indexed.contains(each), streams);
    return new Iteration(
        reader.graph,
        body,
        !body.isStraight(),
        streams,
        inductions,
        segments.values().stream().flatMap(each -> each.reductions().stream()).toList(),
        filters(Stream.concat(streams.stream().map(each -> each.stream), tables.stream())),
        setting.search(),
        isHit.map(reader.graph::isSet),
        renamed,
        setting.written().stream().filter(each -> isReloaded(each, streams)).toList(),
        isLastIterationSeen || reader.keeps(),
        tables,
        reader.memory.lookUps());
  }

  private List<Filter> filters(Stream<AccessStream> others) {
    List<Filter> filters = reader.filters.finish(others);
    for (Filter filter : filters) {
      for (Filter.Append append : filter.appends()) {
        if (!isOwn(filter.array())) {
          throw Refusals.access(
              append.site(),
              "a filter cannot append to an array of a function that its loop calls",
              "pass the array to that function");
        }
        carried.requireIndependence(append.condition(), append.site());
        carried.requireIndependence(append.value(), append.site());
      }
    }
    return filters;
  }

  private boolean isReloaded(Variable source, List<StreamAccesses> streams) {
    return source.storage() == Storage.STACK_PTR
        ? streams.stream().anyMatch(each -> each.stream.array().equals(Optional.of(source)))
        : source.storage() == Storage.STACK
            && reader.inputs.keySet().stream().anyMatch(each -> reader.standsFor(each, source));
  }
}
