package org.loops.dsl.syntax;

import org.eclipse.xtext.validation.IResourceValidator;

/**
 * What an Xtext host asks for the issues of a file. Only the whole compiler knows them, and it
 * depends on this package, so the implementation is found as a Java service.
 */
public interface ProgramValidator extends IResourceValidator {}
