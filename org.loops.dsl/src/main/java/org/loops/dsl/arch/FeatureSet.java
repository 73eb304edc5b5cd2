package org.loops.dsl.arch;

import java.util.List;
import java.util.Set;

/**
 * What the processors have that a program is compiled for.
 *
 * @param name as it follows {@code -march=}
 * @param vectorBits the width of the widest word that a register can be given
 * @param runsVectorLoops whether it has all that the code of a {@code #[vector]} loop may need
 */
public record FeatureSet(
    String name, Set<Feature> features, int vectorBits, boolean runsVectorLoops) {
  public boolean allows(Instruction row) {
    return features.containsAll(row.features());
  }

  public List<Feature> missing(List<Feature> needed) {
    return needed.stream().filter(each -> !features.contains(each)).toList();
  }
}
