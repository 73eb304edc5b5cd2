package org.loops.dsl.x86.vector;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Sum;
import org.loops.dsl.lowering.vector.graph.AccessStream;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.graph.Node;

/**
 * Where blocks of one shape keep their private state. A variable has a register for each of its
 * parts, and an array has an array of vectors in the frame.
 */
final class PrivateLanes {

  private final BlockShape shape;
  private final Type.Word vector;
  private final Span loop;
  private final Map<Variable, List<Variable>> registers = new HashMap<>();
  private final Map<Variable, Variable> arrays = new LinkedHashMap<>();
  private final Map<Variable, Variable> slots = new HashMap<>();

  PrivateLanes(BlockShape shape, Span loop) {
    this.shape = shape;
    this.vector = Type.Word.of(shape.bits());
    this.loop = loop;
  }

  List<Variable> registers(Variable variable) {
    return registers.computeIfAbsent(
        variable,
        key ->
            IntStream.range(0, shape.parts(((Type.Word) variable.type()).bits()))
                .mapToObj(
                    part ->
                        Variable.of(
                            variable.wholeName() + VectorOps.LANES, vector, Storage.REG, loop))
                .toList());
  }

  Set<Variable> registers(Stream<Variable> variables) {
    return variables
        .flatMap(each -> registers(each).stream())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** Where a register goes when it is spilled. */
  Place.Var slot(Variable register) {
    return slots
        .computeIfAbsent(register, key -> key.copy(key.name() + "_slot", key.type(), Storage.STACK))
        .at(loop);
  }

  Vec.InMemory cell(Node.PrivateCell cell, int part) {
    int parts = shape.parts(8 * cell.bytes());
    Variable array =
        arrays.computeIfAbsent(
            cell.array(),
            key ->
                Variable.of(
                    key.name() + VectorOps.LANES,
                    new Type.Array(vector, cell.count() * parts),
                    Storage.STACK,
                    loop));
    Sum<Node> offset = cell.offset().times(parts * vector.bytes() / cell.bytes());
    AccessStream stream = new AccessStream(Optional.of(array), offset.plus(-offset.constant()), 0);
    return new Vec.InMemory(
        stream, (int) offset.constant() + part * vector.bytes(), vector.bits(), cell.version() + 1);
  }

  /** Begins a block, in which no cell has a value yet. */
  void reset(CodeBuffer out) {
    arrays.values().forEach(array -> out.add(new Statement.Reset(array.at(loop), out.site())));
  }
}
