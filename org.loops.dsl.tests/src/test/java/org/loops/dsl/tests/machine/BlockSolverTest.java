package org.loops.dsl.tests.machine;

import static com.google.common.truth.Truth.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.BlockSolver;
import org.loops.dsl.x86.isa.X86Condition;

class BlockSolverTest {
  /**
   * Block 1 branches to a loop without a way out (2, 3) and to the return (4). Nothing reaches 5.
   */
  private static final List<Block> BLOCKS =
      Stream.<Block.Ending>of(
              new Block.Jump(1),
              new Block.Branch(X86Condition.E, 2, 4, Listings.SITE),
              new Block.Jump(3),
              new Block.Jump(2),
              new Block.Leave(),
              new Block.Jump(4))
          .map(ending -> new Block(List.of(), ending, List.of()))
          .toList();

  @Test
  void forwardFindsTheBlocksOnSomePathFromTheEntry() {
    var passed = BlockSolver.<Integer>union().forward(BLOCKS, Set.of(), Set::add);
    assertThat(passed.atStart().get(2)).containsExactly(0, 1, 2, 3);
    assertThat(passed.atEnd().get(4)).containsExactly(0, 1, 4);
    assertThat(passed.atStart()).doesNotContainKey(5);
  }

  @Test
  void anIntersectionFindsDominators() {
    var solver = new BlockSolver<Set<Integer>>(HashSet::new, Set::retainAll);
    assertThat(solver.forward(BLOCKS, Set.of(), Set::add).atStart().get(2)).containsExactly(0, 1);
  }

  @Test
  void backwardAlsoSeesALoopWithoutAWayOut() {
    var ahead = BlockSolver.<Integer>union().backward(BLOCKS, Set.of(), Set::add);
    assertThat(ahead.atEnd().get(0)).containsExactly(1, 2, 3, 4);
    assertThat(ahead.atEnd().get(3)).containsExactly(2, 3);
    assertThat(ahead.atEnd().get(4)).isEmpty();
    assertThat(ahead.atStart()).doesNotContainKey(5);
  }
}
