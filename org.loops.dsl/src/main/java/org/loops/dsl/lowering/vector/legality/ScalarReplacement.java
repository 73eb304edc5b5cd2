package org.loops.dsl.lowering.vector.legality;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;

/**
 * Gives each cell of a private array a {@code stack} variable, if all its indices are constants. So
 * {@code y = x; y[1] += 1; x = y;} becomes {@code y1 = x1; y1 += 1; x1 = y1;}. An array is private
 * if no iteration needs a cell of it that it has not written.
 */
final class ScalarReplacement implements Rewriter {

  private static final int MOST_CELLS = 256;

  private final Map<Variable, List<Variable>> cells = new HashMap<>();

  /** A body, and the arrays that are gone from it. */
  record Result(List<Statement> body, Set<Variable> arrays) {}

  private ScalarReplacement(List<ArrayGroup> groups) {
    for (ArrayGroup group : groups) {
      Type.Word word = Type.Word.of(8 * group.cellBytes());
      for (Variable array : group.arrays()) {

        cells.put(
            array,
            IntStream.range(0, ((Type.Array) array.type()).bytes() / word.bytes())
                .mapToObj(at -> array.copy(array.name() + "[" + at + "]", word, Storage.STACK))
                .toList());
      }
    }
  }

  static Result of(List<Statement> body, Predicate<Variable> isReadLater) {
    List<ArrayGroup> groups = new ArrayList<>(ArrayGroup.writtenIn(body));
    groups.removeIf(group -> !group.mayBePrivate() || !hasFixedCells(group));
    while (!groups.isEmpty()) {
      ScalarReplacement replacement = new ScalarReplacement(groups);
      List<Statement> replaced = replacement.block(body);
      Set<Variable> ofCells = Sets.newHashSet(Iterables.concat(replacement.cells.values()));
      Set<Variable> needed =
          new HashSet<>(Sets.difference(Effects.within(replaced).writes(), ofCells));
      Maps.filterKeys(replacement.cells, isReadLater::test).values().forEach(needed::addAll);
      Liveness liveness = Liveness.ofBlock(replaced, needed);
      Predicate<Variable> isExposed =
          array -> !Collections.disjoint(liveness.atEntry(), replacement.cells.get(array));
      if (!groups.removeIf(group -> group.arrays().stream().anyMatch(isExposed))) {
        // A copy of a whole array also copies the cells that have no value.
        Predicate<Statement> isDead =
            each ->
                !liveness.isNeeded(each)
                    && !Collections.disjoint(each.effects().mentions(), ofCells);
        return new Result(
            Statement.replaceEach(replaced, each -> isDead.test(each) ? List.of() : List.of(each)),
            replacement.cells.keySet());
      }
    }
    return new Result(body, Set.of());
  }

  private static boolean hasFixedCells(ArrayGroup group) {
    return group.arrays().stream()
            .allMatch(
                array -> ((Type.Array) array.type()).bytes() <= MOST_CELLS * group.cellBytes())
        && group
            .parts()
            .allMatch(
                part -> part.index() instanceof Expr.Constant index && part.fitsAt(index.value()));
  }

  @Override
  public void statement(Statement statement, List<Statement> out) {
    if (statement instanceof Statement.Assign copy
        && copy.target() instanceof Place.Named target
        && target.type() instanceof Type.Array
        && cells.containsKey(target.variable())) {
      // Two slices of one array may overlap.
      List<Place.Var> values = cellsOf((Place.Named) copy.value());
      List<Place.Var> held =
          values.stream().map(each -> each.variable().copy().at(each.span())).toList();
      BiConsumer<Place.Var, Place.Var> assign =
          (to, from) -> out.add(new Statement.Assign(to, from, copy.site()));
      boolean mayOverlap = copy.value().mentions(target.variable());
      if (mayOverlap) {
        Streams.forEachPair(held.stream(), values.stream(), assign);
      }
      Streams.forEachPair(cellsOf(target).stream(), (mayOverlap ? held : values).stream(), assign);
    } else {
      out.add(statement.map(this));
    }
  }

  private List<Place.Var> cellsOf(Place.Named place) {
    List<Variable> own = cells.get(place.variable());
    if (place instanceof Place.Part part) {
      int size = ((Type.Word) own.get(0).type()).bytes();
      int first = ((Expr.Constant) part.index()).value().intValue() * part.scale() / size;
      own = own.subList(first, first + part.bytes() / size);
    }
    return own.stream().map(cell -> cell.at(place.span())).toList();
  }

  @Override
  public Place target(Place target) {
    return target instanceof Place.Element cell && cells.containsKey(cell.variable())
        ? cellsOf(cell).get(0)
        : target.map(this);
  }

  @Override
  public Expr expr(Expr expr) {
    return expr instanceof Place place ? Values.as(place.type(), target(place)) : expr.map(this);
  }
}
