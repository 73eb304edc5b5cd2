package org.loops.dsl.x86.isa;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.arch.Feature;
import org.loops.dsl.arch.FeatureSet;

/** The extensions that some row needs, and the levels of the psABI that {@code -march} names. */
public enum X86Feature implements Feature {
  SSE2,
  SSE4_1,
  POPCNT,
  AVX,
  AVX2,
  BMI1,
  BMI2,
  ABM,
  AVX512BW,
  AVX512VL,
  ADX,
  AES,
  VAES,
  PCLMULQDQ,
  VPCLMULQDQ,
  GFNI,
  SHA_NI,
  RDTSCP;

  private static final List<String> LEVELS =
      List.of("x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4");

  /** Each level has all the constants up to its last one. */
  private static final List<X86Feature> LAST_OF_LEVEL = List.of(SSE2, POPCNT, ABM, AVX512VL);

  /** What holds without {@code -march}. */
  public static final FeatureSet ALL = featureSet("any", EnumSet.allOf(X86Feature.class));

  @Override
  public String option() {
    return switch (this) {
      case SSE4_1 -> "sse4.1";
      case BMI1 -> "bmi";
      case ABM -> "lzcnt";
      case PCLMULQDQ -> "pclmul";
      case SHA_NI -> "sha";
      default -> name().toLowerCase(Locale.ROOT);
    };
  }

  @Override
  public boolean isBaseline() {
    return this == SSE2;
  }

  /** Reads a level with further features, such as {@code x86-64-v2+aes+pclmul}. */
  public static FeatureSet parse(String march) {
    List<String> parts = Splitter.on('+').splitToList(march);
    int level = LEVELS.indexOf(parts.get(0));
    if (level < 0) {
      throw new IllegalArgumentException("the levels are: " + String.join(", ", LEVELS));
    }
    Set<X86Feature> features = EnumSet.range(SSE2, LAST_OF_LEVEL.get(level));
    parts.stream().skip(1).forEach(part -> named(part).addTo(features));
    return featureSet(march, features);
  }

  private static X86Feature named(String word) {
    for (X86Feature each : values()) {
      if (each.option().equals(word) || each.name().toLowerCase(Locale.ROOT).equals(word)) {
        return each;
      }
    }
    List<String> known = Stream.of(values()).map(X86Feature::option).sorted().toList();
    throw new IllegalArgumentException("the features are: " + String.join(", ", known));
  }

  /** With those that no processor lacks if it has this one. */
  private void addTo(Set<X86Feature> features) {
    features.add(this);
    List<X86Feature> implied =
        switch (this) {
          case AVX -> List.of(SSE4_1, POPCNT);
          case AVX2 -> List.of(AVX);
          case AVX512BW, AVX512VL -> List.of(AVX2);
          case VAES -> List.of(AES, AVX2);
          case VPCLMULQDQ -> List.of(PCLMULQDQ, AVX2);
          default -> List.of();
        };
    implied.forEach(each -> each.addTo(features));
  }

  private static FeatureSet featureSet(String name, Set<X86Feature> features) {
    return new FeatureSet(
        name,
        ImmutableSet.copyOf(features),
        features.contains(AVX2) ? 256 : 128,
        features.containsAll(EnumSet.range(SSE2, ABM)));
  }
}
