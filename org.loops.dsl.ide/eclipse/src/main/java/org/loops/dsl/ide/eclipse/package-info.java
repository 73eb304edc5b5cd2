/**
 * The Eclipse plug-in. LSP4E is the language client and TM4E reads the grammar, as {@code
 * plugin.xml} tells them. The code here starts the compiler that is inside the plug-in, and keeps
 * it told of the preferences.
 */
package org.loops.dsl.ide.eclipse;
