package org.loops.dsl.machine;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.arch.PointerEffect;
import org.loops.dsl.arch.Target;
import org.loops.dsl.machine.MachineVerifier.Stage;

/** Control enters a function once, at its top, and leaves each block only as its ending says. */
record BlockRules(List<Block> blocks, Stage stage, Target target, Violations violations) {
  private static final int NOWHERE = -1;

  void check() {
    violations.require(!blocks.isEmpty(), "there is no block");
    for (int index = 0; index < blocks.size(); index++) {
      Block block = blocks.get(index);
      for (int successor : block.successors()) {
        violations.require(
            successor >= 0 && successor < blocks.size(), index, "it leads to no block");
        violations.require(successor != 0, index, "it leads back to the entry");
      }
      List<MachineInstruction> code =
          block.instructions().stream()
              .filter(each -> !(each.opcode() instanceof Opcode.Unwind))
              .toList();
      if (stage.allowsPseudoInstructions()) {
        checkEntry(index, code);
      }
      boolean mayCompare = block.ending() instanceof Block.Branch && stage != Stage.FINISHED;
      for (int place : places(code, each -> each.opcode() instanceof Opcode.Compare)) {
        violations.require(
            mayCompare && place == code.size() - 1,
            index,
            "a comparison must end a block that branches");
      }
      checkReturn(index, code);
      checkJumps(index, code);
    }
  }

  private void checkEntry(int index, List<MachineInstruction> code) {
    violations.require(
        places(code, each -> each.opcode() instanceof Opcode.Enter)
            .equals(index == 0 ? List.of(0) : List.of()),
        index,
        "`enter` must start the function, and stand nowhere else");
  }

  private void checkReturn(int index, List<MachineInstruction> code) {
    boolean leaves = blocks.get(index).ending() instanceof Block.Leave;
    violations.require(
        places(code, each -> StackBalance.effectOf(each, target) == PointerEffect.RETURN)
            .equals(leaves ? List.of(code.size() - 1) : List.of()),
        index,
        "a return must end a block that leaves, and stand nowhere else");
  }

  private void checkJumps(int index, List<MachineInstruction> code) {
    List<Integer> places = places(code, each -> each.jumpTarget().isPresent());
    if (stage != Stage.FINISHED) {
      violations.require(places.isEmpty(), index, "it has a jump before the blocks are laid out");
      return;
    }
    int first = code.size() - places.size();
    violations.require(places.isEmpty() || places.get(0) == first, index, "code follows a jump");
    violations.require(
        agree(blocks.get(index).ending(), code.subList(first, code.size()), index + 1),
        index,
        "its jumps do not go where its ending does");
  }

  private static boolean agree(Block.Ending ending, List<MachineInstruction> jumps, int next) {
    if (ending instanceof Block.Branch branch) {
      return follow(jumps, Optional.of(branch.condition()), next) == branch.taken()
          && follow(jumps, Optional.of(branch.condition().negated()), next) == branch.otherwise();
    }
    return ending instanceof Block.Jump jump
        ? follow(jumps, Optional.empty(), next) == jump.target()
        : jumps.isEmpty();
  }

  /** Where the jumps lead if all that is known of the flags is that they meet this condition. */
  private static int follow(List<MachineInstruction> jumps, Optional<Condition> met, int next) {
    for (MachineInstruction jump : jumps) {
      if (!(jump.inputs().get(0) instanceof Operand.Test test)
          || met.equals(Optional.of(test.condition()))) {
        return jump.jumpTarget().orElseThrow();
      }
      if (!met.equals(Optional.of(test.condition().negated()))) {
        return NOWHERE;
      }
    }
    return next;
  }

  private static List<Integer> places(
      List<MachineInstruction> code, Predicate<MachineInstruction> test) {
    return IntStream.range(0, code.size())
        .filter(place -> test.test(code.get(place)))
        .boxed()
        .toList();
  }
}
