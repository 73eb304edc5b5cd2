package org.loops.dsl.lowering.vector.legality;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Sum;

/**
 * The arrays that a body hands from variable to variable, as an inlined call does.
 *
 * @param stores the words of them that it writes
 * @param loads those that it reads
 * @param slices the slices that it reads or writes
 */
record ArrayGroup(
    Set<Variable> arrays,
    List<Place.Element> stores,
    List<Place.Element> loads,
    List<Place.Slice> slices) {

  /** Those in which the body writes a word. */
  static List<ArrayGroup> writtenIn(List<Statement> body) {
    MutableGraph<Variable> copies = GraphBuilder.undirected().allowsSelfLoops(true).build();
    List<Place.Part> written = new ArrayList<>();
    List<Place.Part> read = new ArrayList<>();
    for (Statement statement : Statement.flatten(body)) {
      for (Place target : statement.targets()) {
        if (target instanceof Place.Part part) {
          written.add(part);
          copies.addNode(part.variable());
        }
        if (target instanceof Place.Named array
            && array.type() instanceof Type.Array
            && statement instanceof Statement.Assign assign
            && assign.value() instanceof Place.Named source) {
          copies.putEdge(array.variable(), source.variable());
        }
        target.operands().forEach(index -> addParts(index, read));
      }
      statement.inputs().forEach(input -> addParts(input, read));
    }
    List<ArrayGroup> groups = new ArrayList<>();
    for (Place.Part store : written) {
      if (store instanceof Place.Element
          && groups.stream().noneMatch(each -> each.arrays.contains(store.variable()))) {
        Set<Variable> arrays = Graphs.reachableNodes(copies, store.variable());
        groups.add(
            new ArrayGroup(
                arrays,
                of(arrays, written, Place.Element.class),
                of(arrays, read, Place.Element.class),
                of(arrays, Iterables.concat(written, read), Place.Slice.class)));
      }
    }
    return groups;
  }

  private static void addParts(Expr expr, List<Place.Part> parts) {
    if (expr instanceof Place.Part part) {
      parts.add(part);
    }
    expr.operands().forEach(operand -> addParts(operand, parts));
  }

  private static <T extends Place.Part> List<T> of(
      Set<Variable> arrays, Iterable<Place.Part> parts, Class<T> kind) {
    return Streams.stream(Iterables.filter(parts, kind))
        .filter(part -> arrays.contains(part.variable()))
        .toList();
  }

  Stream<Place.Part> parts() {
    return Streams.concat(stores.stream(), loads.stream(), slices.stream());
  }

  int cellBytes() {
    return stores.get(0).bytes();
  }

  /** Whether the body uses it only in whole cells of one size that fit a lane. */
  boolean mayBePrivate() {
    int size = cellBytes();
    return size <= Long.BYTES
        && arrays.stream().allMatch(each -> ((Type.Array) each.type()).bytes() % size == 0)
        && parts()
            .allMatch(
                part ->
                    part instanceof Place.Element ? part.bytes() == size : part.bytes() % size == 0)
        && parts()
            .allMatch(
                part ->
                    Sum.of(part.index(), Long.SIZE, Sum::term)
                        .times(part.scale())
                        .isMultipleOf(size));
  }
}
