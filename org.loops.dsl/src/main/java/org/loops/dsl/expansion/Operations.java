package org.loops.dsl.expansion;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/** Expands an intrinsic or a primitive. Those on whole arrays become assignments. */
record Operations(Evaluator evaluator) {

  void expand(Statement.Operation operation, int copyBytes) {
    if (!(operation.operator() instanceof Operator.Primitive primitive)) {
      keep(operation);
      return;
    }
    switch (primitive.kind()) {
      case DECLASSIFY -> {}
      case COPY -> copy(operation, Math.max(primitive.bits(), widest(operation, copyBytes)));
      case SWAP -> swap(operation);
      case SPILL -> add(List.of(), primitive, List.copyOf(spilled(operation.inputs())));
      case UNSPILL -> add(spilled(operation.targets()), primitive, List.of());
      default -> keep(operation);
    }
  }

  /** {@code ArrayInit} leaves a pointer pointing where it does. */
  void reset(Place.Var array) {
    if (!array.variable().storage().isPointer()) {
      for (Place each : registers(List.of(array))) {
        evaluator.activation().forget(((Place.Var) each).variable());
        evaluator.out().add(new Statement.Reset((Place.Var) each, evaluator.site()));
      }
    }
  }

  private void keep(Statement.Operation operation) {
    List<Expr> inputs =
        operation.inputs().stream()
            .map(each -> evaluator.withAddress(evaluator.expr(each)))
            .toList();
    add(
        operation.targets().stream().map(evaluator::runTimeTarget).toList(),
        operation.operator(),
        inputs);
  }

  private void add(List<Place> targets, Operator operator, List<Expr> inputs) {
    evaluator.out().add(new Statement.Operation(targets, operator, inputs, evaluator.site()));
  }

  /** The registers of a spill, each of which counts as a statement. */
  private List<Place> spilled(List<? extends Expr> sources) {
    List<Place> registers = registers(sources);
    evaluator.budget().countStatements(registers.size() - 1, evaluator.site());
    return registers;
  }

  private List<Place> registers(List<? extends Expr> sources) {
    List<Place> registers = new ArrayList<>();
    for (Expr source : sources) {
      Place.Named named = (Place.Named) source;
      if (named.variable().isRegisterArray()) {
        registers.addAll(evaluator.cells(named, false));
      } else {
        Variable word = evaluator.activation().instance(named.variable(), false, evaluator.site());
        registers.add(word.at(named.span()));
      }
    }
    return registers;
  }

  /** The bits of the widest word of at most {@code copyBytes} that divides the array. */
  private static int widest(Statement.Operation copy, int copyBytes) {
    int bytes = ((Type.Array) copy.inputs().get(0).type()).bytes();
    return Byte.SIZE * Integer.lowestOneBit(bytes | copyBytes);
  }

  private void copy(Statement.Operation copy, int bits) {
    Place target = copy.targets().get(0);
    Expr value = evaluator.expr(copy.inputs().get(0));
    if (value instanceof Place.Named inMemory
        && target instanceof Place.Named named
        && !named.variable().isRegisterArray()
        && !named.hasStorage(Storage.GLOBAL)) {
      Cells.copy(target, inMemory, Type.Word.of(bits), evaluator);
    } else {
      new ParallelAssignment(evaluator, false).add(target, value).emit();
    }
  }

  /** Two arrays change names, and no byte moves. */
  private void swap(Statement.Operation swap) {
    if (!(swap.inputs().get(0).type() instanceof Type.Array)) {
      keep(swap);
      return;
    }
    List<Expr> values = evaluator.exprs(swap.inputs());
    new ParallelAssignment(evaluator, true)
        .add(swap.targets().get(0), values.get(1))
        .add(swap.targets().get(1), values.get(0))
        .emit();
  }
}
