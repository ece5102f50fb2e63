<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<!-- Model-written. After a change, run: make translations -->
<TS version="2.1" language="zh_CN" sourcelanguage="en">
<context>
  <name>nplm_keyboard</name>
  <message>
    <source> with BOM</source>
    <translation>（带 BOM）</translation>
  </message>
  <message>
    <source>it has more than {0:,} lines</source>
    <translation>它超过了 {0:,} 行</translation>
  </message>
  <message>
    <source>it has a line of more than {0:,} characters</source>
    <translation>其中有一行超过了 {0:,} 个字符</translation>
  </message>
  <message>
    <source>Cannot open {0}: {1}.</source>
    <translation>无法打开 {0}：{1}。</translation>
  </message>
  <message>
    <source>{0} has no “{1}”.</source>
    <translation>{0} 无法表示“{1}”。</translation>
  </message>
  <message>
    <source>Cannot save {0}: {1}.</source>
    <translation>无法保存 {0}：{1}。</translation>
  </message>
  <message>
    <source>Cannot read {0}: {1}.</source>
    <translation>无法读取 {0}：{1}。</translation>
  </message>
  <message>
    <source>Cannot read {0}: it is damaged, or not a {1} file.</source>
    <translation>无法读取 {0}：文件已损坏，或不是 {1} 文件。</translation>
  </message>
  <message>
    <source>Skipped {0}: only {1} files are read.</source>
    <translation>已跳过 {0}：只能读取 {1} 文件。</translation>
  </message>
  <message>
    <source>Skipped {0}: it holds no prose.</source>
    <translation>已跳过 {0}：其中没有正文。</translation>
  </message>
  <message>
    <source>Skipped message {0} of {1}: it cannot be decoded.</source>
    <translation>已跳过 {1} 中的第 {0} 封邮件：无法解码。</translation>
  </message>
  <message>
    <source>Skipped {0}: it holds no mail from {1}.</source>
    <translation>已跳过 {0}：其中没有{1}发出的邮件。</translation>
  </message>
  <message>
    <source>you</source>
    <translation>你</translation>
  </message>
  <message>
    <source>Cannot read {0}: it holds no messages.</source>
    <translation>无法读取 {0}：其中没有邮件。</translation>
  </message>
  <message>
    <source>Cannot read {0}: its text unpacks to over {1} MB.</source>
    <translation>无法读取 {0}：文本解压后超过 {1} MB。</translation>
  </message>
  <message>
    <source>Cannot read {0}: it is not RTF.</source>
    <translation>无法读取 {0}：它不是 RTF 文件。</translation>
  </message>
  <message>
    <source>Cannot read {0}: it needs a password.</source>
    <translation>无法读取 {0}：需要密码。</translation>
  </message>
  <message>
    <source>Learned {0} of text from {1}; skipped {2:,}.</source>
    <translation>从 {1}中学习了 {0}，跳过 {2:,} 项。</translation>
  </message>
  <message>
    <source>Cancelled. {0}</source>
    <translation>已取消。{0}</translation>
  </message>
  <message>
    <source>{0} file</source>
    <translation>{0} 个文件</translation>
  </message>
  <message>
    <source>{0:,} files</source>
    <translation>{0:,} 个文件</translation>
  </message>
  <message>
    <source>{0} new word</source>
    <translation>{0} 字的新内容</translation>
  </message>
  <message>
    <source>{0:,} new words</source>
    <translation>{0:,} 字的新内容</translation>
  </message>
  <message>
    <source>a folder</source>
    <translation>文件夹</translation>
  </message>
  <message>
    <source>not an ordinary file</source>
    <translation>特殊文件</translation>
  </message>
  <message>
    <source>Cannot read {0}: it is {1}.</source>
    <translation>无法读取 {0}：它是{1}。</translation>
  </message>
  <message>
    <source>Cannot read {0}: it holds {1} MB or more.</source>
    <translation>无法读取 {0}：它的大小达到了 {1} MB。</translation>
  </message>
  <message>
    <source>Cannot read {0}: it is a binary file, not text.</source>
    <translation>无法读取 {0}：它是二进制文件，不是文本。</translation>
  </message>
  <message>
    <source>Cannot read {0}: byte {1} is not valid {2}.</source>
    <translation>无法读取 {0}：第 {1} 个字节不是有效的 {2}。</translation>
  </message>
  <message>
    <source>Cannot keep a recovery copy in {0}: {1}.</source>
    <translation>无法在 {0} 中保存恢复副本：{1}。</translation>
  </message>
  <message>
    <source>Cannot look for unsaved work in {0}: {1}.</source>
    <translation>无法在 {0} 中查找未保存的内容：{1}。</translation>
  </message>
  <message>
    <source>A recovery copy could not be read, and was kept as {0}.</source>
    <translation>有一个恢复副本无法读取，已另存为 {0}。</translation>
  </message>
  <message>
    <source>Match &amp;case</source>
    <translation>区分大小写(&amp;C)</translation>
  </message>
  <message>
    <source>&amp;Whole words</source>
    <translation>全词匹配(&amp;W)</translation>
  </message>
  <message>
    <source>Find</source>
    <translation>查找</translation>
  </message>
  <message>
    <source>&amp;Next</source>
    <translation>下一个(&amp;N)</translation>
  </message>
  <message>
    <source>&amp;Previous</source>
    <translation>上一个(&amp;P)</translation>
  </message>
  <message>
    <source>Replace with</source>
    <translation>替换为</translation>
  </message>
  <message>
    <source>&amp;Replace</source>
    <translation>替换(&amp;R)</translation>
  </message>
  <message>
    <source>&amp;All</source>
    <translation>全部替换(&amp;A)</translation>
  </message>
  <message>
    <source>Close</source>
    <translation>关闭</translation>
  </message>
  <message>
    <source>Not found</source>
    <translation>未找到</translation>
  </message>
  <message>
    <source>{0:,} replaced</source>
    <translation>已替换 {0:,} 处</translation>
  </message>
  <message>
    <source>Documents and mail ({0})</source>
    <translation>文档和邮件 ({0})</translation>
  </message>
  <message>
    <source>Learn from Files</source>
    <translation>从文件学习</translation>
  </message>
  <message>
    <source>Learn from a Folder</source>
    <translation>从文件夹学习</translation>
  </message>
  <message>
    <source>Learning from your writing…</source>
    <translation>正在学习你写的文字…</translation>
  </message>
  <message>
    <source>Cancel</source>
    <translation>取消</translation>
  </message>
  <message>
    <source>Only your own mail is learned. Which address is yours?</source>
    <translation>只会学习你自己写的邮件。哪个地址是你的？</translation>
  </message>
  <message>
    <source>Take the first suggestion</source>
    <translation>选用第一个候选词</translation>
  </message>
  <message>
    <source>Take that suggestion</source>
    <translation>选用对应的候选词</translation>
  </message>
  <message>
    <source>Take all the grey words at the caret</source>
    <translation>选用光标处的全部灰色文字</translation>
  </message>
  <message>
    <source>Hide the suggestions until the next word</source>
    <translation>隐藏候选词，直到下一个词</translation>
  </message>
  <message>
    <source>Esc, then Tab</source>
    <translation>先按 Esc，再按 Tab</translation>
  </message>
  <message>
    <source>Type a tab character</source>
    <translation>输入制表符</translation>
  </message>
  <message>
    <source>Keys</source>
    <translation>按键</translation>
  </message>
  <message>
    <source>Key</source>
    <translation>按键</translation>
  </message>
  <message>
    <source>Effect</source>
    <translation>作用</translation>
  </message>
  <message>
    <source>Learning</source>
    <translation>学习</translation>
  </message>
  <message>
    <source>Learning paused</source>
    <translation>学习已暂停</translation>
  </message>
  <message>
    <source>Not learning</source>
    <translation>未开启学习</translation>
  </message>
  <message>
    <source>Learn your words and phrases as you type? What you type is then stored on this computer only, without numbers, addresses or anything that looks like a password.</source>
    <translation>要在你输入时学习你的用词吗？输入的内容只保存在这台电脑上，数字、网址、邮箱和像密码的内容都不会保存。</translation>
  </message>
  <message>
    <source>&amp;Yes, learn</source>
    <translation>开始学习(&amp;Y)</translation>
  </message>
  <message>
    <source>&amp;No</source>
    <translation>不用了(&amp;N)</translation>
  </message>
  <message>
    <source>Mixed line ends</source>
    <translation>混合换行符</translation>
  </message>
  <message>
    <source>Reopen with &amp;Encoding</source>
    <translation>以其他编码重新打开(&amp;E)</translation>
  </message>
  <message>
    <source>&amp;Help</source>
    <translation>帮助(&amp;H)</translation>
  </message>
  <message>
    <source>&amp;Keys</source>
    <translation>按键(&amp;K)</translation>
  </message>
  <message>
    <source>&amp;About</source>
    <translation>关于(&amp;A)</translation>
  </message>
  <message>
    <source>&amp;File</source>
    <translation>文件(&amp;F)</translation>
  </message>
  <message>
    <source>&amp;New</source>
    <translation>新建(&amp;N)</translation>
  </message>
  <message>
    <source>&amp;Open…</source>
    <translation>打开(&amp;O)…</translation>
  </message>
  <message>
    <source>Open &amp;Recent</source>
    <translation>最近打开(&amp;R)</translation>
  </message>
  <message>
    <source>&amp;Save</source>
    <translation>保存(&amp;S)</translation>
  </message>
  <message>
    <source>Save &amp;As…</source>
    <translation>另存为(&amp;A)…</translation>
  </message>
  <message>
    <source>Se&amp;ttings…</source>
    <translation>设置(&amp;T)…</translation>
  </message>
  <message>
    <source>&amp;Close</source>
    <translation>关闭(&amp;C)</translation>
  </message>
  <message>
    <source>&amp;Quit</source>
    <translation>退出(&amp;Q)</translation>
  </message>
  <message>
    <source>&amp;Edit</source>
    <translation>编辑(&amp;E)</translation>
  </message>
  <message>
    <source>&amp;Undo</source>
    <translation>撤销(&amp;U)</translation>
  </message>
  <message>
    <source>&amp;Redo</source>
    <translation>重做(&amp;R)</translation>
  </message>
  <message>
    <source>Cu&amp;t</source>
    <translation>剪切(&amp;T)</translation>
  </message>
  <message>
    <source>&amp;Copy</source>
    <translation>复制(&amp;C)</translation>
  </message>
  <message>
    <source>&amp;Paste</source>
    <translation>粘贴(&amp;P)</translation>
  </message>
  <message>
    <source>Select &amp;All</source>
    <translation>全选(&amp;A)</translation>
  </message>
  <message>
    <source>Copy &amp;Whole Text</source>
    <translation>复制全文(&amp;W)</translation>
  </message>
  <message>
    <source>&amp;Find and Replace…</source>
    <translation>查找和替换(&amp;F)…</translation>
  </message>
  <message>
    <source>Find &amp;Next</source>
    <translation>查找下一个(&amp;N)</translation>
  </message>
  <message>
    <source>Find Pre&amp;vious</source>
    <translation>查找上一个(&amp;V)</translation>
  </message>
  <message>
    <source>&amp;View</source>
    <translation>视图(&amp;V)</translation>
  </message>
  <message>
    <source>Zoom &amp;In</source>
    <translation>放大(&amp;I)</translation>
  </message>
  <message>
    <source>Zoom &amp;Out</source>
    <translation>缩小(&amp;O)</translation>
  </message>
  <message>
    <source>&amp;Reset Zoom</source>
    <translation>恢复默认大小(&amp;R)</translation>
  </message>
  <message>
    <source>&amp;Next Tab</source>
    <translation>下一个标签页(&amp;N)</translation>
  </message>
  <message>
    <source>&amp;Previous Tab</source>
    <translation>上一个标签页(&amp;P)</translation>
  </message>
  <message>
    <source>&amp;Move Focus Out of the Text, or Back</source>
    <translation>将焦点移出或移回正文(&amp;M)</translation>
  </message>
  <message>
    <source>Learn&amp;ing</source>
    <translation>学习(&amp;I)</translation>
  </message>
  <message>
    <source>&amp;Pause or Resume Learning</source>
    <translation>暂停或继续学习(&amp;P)</translation>
  </message>
  <message>
    <source>&amp;What Has Been Learned…</source>
    <translation>已学到的内容(&amp;W)…</translation>
  </message>
  <message>
    <source>&amp;Hide a Suggestion</source>
    <translation>屏蔽候选词(&amp;H)</translation>
  </message>
  <message>
    <source>Learn from &amp;Files…</source>
    <translation>从文件学习(&amp;F)…</translation>
  </message>
  <message>
    <source>Learn from a F&amp;older…</source>
    <translation>从文件夹学习(&amp;O)…</translation>
  </message>
  <message>
    <source>Fine-&amp;tune Now</source>
    <translation>立即微调(&amp;T)</translation>
  </message>
  <message>
    <source>&amp;Stop Fine-tuning</source>
    <translation>停止微调(&amp;S)</translation>
  </message>
  <message>
    <source>E&amp;xport Profile…</source>
    <translation>导出个人数据(&amp;X)…</translation>
  </message>
  <message>
    <source>&amp;Import Profile…</source>
    <translation>导入个人数据(&amp;I)…</translation>
  </message>
  <message>
    <source>&amp;Erase Everything…</source>
    <translation>清除全部数据(&amp;E)…</translation>
  </message>
  <message>
    <source>&amp;Clear List</source>
    <translation>清空列表(&amp;C)</translation>
  </message>
  <message>
    <source>Reopen as {0}</source>
    <translation>以 {0} 重新打开</translation>
  </message>
  <message>
    <source>&amp;OK</source>
    <translation>确定(&amp;O)</translation>
  </message>
  <message>
    <source>Profiles (*.nplm-profile);;All files (*)</source>
    <translation>个人数据 (*.nplm-profile);;所有文件 (*)</translation>
  </message>
  <message>
    <source>“{0}” is no longer offered.</source>
    <translation>不再推荐“{0}”。</translation>
  </message>
  <message>
    <source>Export Profile</source>
    <translation>导出个人数据</translation>
  </message>
  <message>
    <source>Exported to {0}. It holds your text: keep it safe.</source>
    <translation>已导出到 {0}。其中有你写的文字，请妥善保管。</translation>
  </message>
  <message>
    <source>Import Profile</source>
    <translation>导入个人数据</translation>
  </message>
  <message>
    <source>Add the text and words of {0} to your profile, and take its settings?</source>
    <translation>要把 {0} 中的文字和词语加入你的个人数据，并采用其中的设置吗？</translation>
  </message>
  <message>
    <source>&amp;Import</source>
    <translation>导入(&amp;I)</translation>
  </message>
  <message>
    <source>The profile was imported.</source>
    <translation>个人数据已导入。</translation>
  </message>
  <message>
    <source>Erase all learned text, words, abbreviations, checkpoints and settings? This cannot be undone. Your documents are not changed.</source>
    <translation>要清除已学习的全部文字、词语、缩写、检查点和设置吗？此操作无法撤销。你的文档不受影响。</translation>
  </message>
  <message>
    <source>&amp;Erase Everything</source>
    <translation>清除全部数据(&amp;E)</translation>
  </message>
  <message>
    <source>Everything was erased.</source>
    <translation>已清除全部数据。</translation>
  </message>
  <message>
    <source>&amp;Yes</source>
    <translation>是(&amp;Y)</translation>
  </message>
  <message>
    <source>First {0:,} of {1:,}</source>
    <translation>共 {1:,} 项，显示前 {0:,} 项</translation>
  </message>
  <message>
    <source>Words</source>
    <translation>词语</translation>
  </message>
  <message>
    <source>Word</source>
    <translation>词语</translation>
  </message>
  <message>
    <source>Uses</source>
    <translation>使用次数</translation>
  </message>
  <message>
    <source>Status</source>
    <translation>状态</translation>
  </message>
  <message>
    <source>Search, or type any word to add, hide or forget</source>
    <translation>搜索，或输入要添加、屏蔽或遗忘的词</translation>
  </message>
  <message>
    <source>&amp;Add</source>
    <translation>添加(&amp;A)</translation>
  </message>
  <message>
    <source>&amp;Hide</source>
    <translation>屏蔽(&amp;H)</translation>
  </message>
  <message>
    <source>A&amp;llow Again</source>
    <translation>重新允许(&amp;L)</translation>
  </message>
  <message>
    <source>&amp;Forget…</source>
    <translation>遗忘(&amp;F)…</translation>
  </message>
  <message>
    <source>Forget “{0}”? It is taken out of your stored text for good, and checkpoints trained on it are deleted. Your documents are not changed.</source>
    <translation>要遗忘“{0}”吗？它会从已保存的文字中永久删除，用它训练过的检查点也会删除。你的文档不受影响。</translation>
  </message>
  <message>
    <source>Abbreviations</source>
    <translation>缩写</translation>
  </message>
  <message>
    <source>Expansion</source>
    <translation>完整内容</translation>
  </message>
  <message>
    <source>Typed as</source>
    <translation>缩写</translation>
  </message>
  <message>
    <source>Abbreviation</source>
    <translation>缩写</translation>
  </message>
  <message>
    <source>What it stands for</source>
    <translation>它代表的内容</translation>
  </message>
  <message>
    <source>&amp;Remove</source>
    <translation>移除(&amp;R)</translation>
  </message>
  <message>
    <source>Sources</source>
    <translation>来源</translation>
  </message>
  <message>
    <source>Source</source>
    <translation>来源</translation>
  </message>
  <message>
    <source>Added</source>
    <translation>添加日期</translation>
  </message>
  <message>
    <source>&amp;Remove…</source>
    <translation>移除(&amp;R)…</translation>
  </message>
  <message>
    <source>Delete what was learned from this source, and the checkpoints trained on it?</source>
    <translation>要删除从这个来源学到的内容，以及用它训练过的检查点吗？</translation>
  </message>
  <message>
    <source>Checkpoints</source>
    <translation>检查点</translation>
  </message>
  <message>
    <source>Made</source>
    <translation>生成时间</translation>
  </message>
  <message>
    <source>Held-out perplexity</source>
    <translation>留出文本的困惑度</translation>
  </message>
  <message>
    <source>&amp;Use This One</source>
    <translation>使用此检查点(&amp;U)</translation>
  </message>
  <message>
    <source>in use</source>
    <translation>使用中</translation>
  </message>
  <message>
    <source>Before any fine-tuning</source>
    <translation>微调之前</translation>
  </message>
  <message>
    <source>What Has Been Learned</source>
    <translation>已学到的内容</translation>
  </message>
  <message>
    <source>learned</source>
    <translation>已学习</translation>
  </message>
  <message>
    <source>added</source>
    <translation>已添加</translation>
  </message>
  <message>
    <source>hidden</source>
    <translation>已屏蔽</translation>
  </message>
  <message>
    <source>held back</source>
    <translation>暂不推荐</translation>
  </message>
  <message>
    <source>Typed in the editor</source>
    <translation>在编辑器中输入</translation>
  </message>
  <message>
    <source>Given by a script</source>
    <translation>由脚本提供</translation>
  </message>
  <message>
    <source>Settings</source>
    <translation>设置</translation>
  </message>
  <message>
    <source>Suggestions</source>
    <translation>候选词</translation>
  </message>
  <message>
    <source>How &amp;many</source>
    <translation>数量(&amp;M)</translation>
  </message>
  <message>
    <source>Strip and caret</source>
    <translation>候选栏和光标处</translation>
  </message>
  <message>
    <source>In the strip only</source>
    <translation>仅在候选栏</translation>
  </message>
  <message>
    <source>At the caret only</source>
    <translation>仅在光标处</translation>
  </message>
  <message>
    <source>&amp;Where</source>
    <translation>显示位置(&amp;W)</translation>
  </message>
  <message>
    <source>In an &amp;empty document</source>
    <translation>空白文档的语言(&amp;E)</translation>
  </message>
  <message>
    <source>Mode&amp;l</source>
    <translation>模型(&amp;L)</translation>
  </message>
  <message>
    <source>Model</source>
    <translation>模型</translation>
  </message>
  <message>
    <source>English and Chinese</source>
    <translation>英文和中文</translation>
  </message>
  <message>
    <source>Choose…</source>
    <translation>选择…</translation>
  </message>
  <message>
    <source>Use Bundled</source>
    <translation>使用内置模型</translation>
  </message>
  <message>
    <source>Choose a Model’s Folder</source>
    <translation>选择模型所在的文件夹</translation>
  </message>
  <message>
    <source>{0} The bundled models are used instead.</source>
    <translation>{0}现改用内置模型。</translation>
  </message>
  <message>
    <source>Add a &amp;space after an accepted word</source>
    <translation>选用英文单词后自动加空格(&amp;S)</translation>
  </message>
  <message>
    <source>&amp;Tab takes the first suggestion</source>
    <translation>按 Tab 选用第一个候选词(&amp;T)</translation>
  </message>
  <message>
    <source>&amp;F1 to F9 pick</source>
    <translation>按 F1 至 F9 选词(&amp;F)</translation>
  </message>
  <message>
    <source>&amp;Ctrl+1 to Ctrl+9 pick</source>
    <translation>按 Ctrl+1 至 Ctrl+9 选词(&amp;C)</translation>
  </message>
  <message>
    <source>&amp;Digits pick (press Esc first to type one)</source>
    <translation>按数字键选词，输入数字前先按 Esc(&amp;D)</translation>
  </message>
  <message>
    <source>Appearance</source>
    <translation>外观</translation>
  </message>
  <message>
    <source>Follow the system</source>
    <translation>跟随系统</translation>
  </message>
  <message>
    <source>Light</source>
    <translation>浅色</translation>
  </message>
  <message>
    <source>Dark</source>
    <translation>深色</translation>
  </message>
  <message>
    <source>T&amp;heme</source>
    <translation>主题(&amp;H)</translation>
  </message>
  <message>
    <source>High contrast</source>
    <translation>高对比度</translation>
  </message>
  <message>
    <source>F&amp;ont</source>
    <translation>字体(&amp;O)</translation>
  </message>
  <message>
    <source>The system’s</source>
    <translation>系统字体</translation>
  </message>
  <message>
    <source>{0} pt</source>
    <translation>{0} 磅</translation>
  </message>
  <message>
    <source>Si&amp;ze</source>
    <translation>字号(&amp;Z)</translation>
  </message>
  <message>
    <source>Ask me</source>
    <translation>询问我</translation>
  </message>
  <message>
    <source>On</source>
    <translation>开启</translation>
  </message>
  <message>
    <source>Paused</source>
    <translation>暂停</translation>
  </message>
  <message>
    <source>Off</source>
    <translation>关闭</translation>
  </message>
  <message>
    <source>Le&amp;arn as I type</source>
    <translation>输入时学习(&amp;A)</translation>
  </message>
  <message>
    <source>F&amp;ine-tune when I have stopped typing</source>
    <translation>空闲时自动微调(&amp;I)</translation>
  </message>
  <message>
    <source>Pauses or resumes learning</source>
    <translation>暂停或继续学习</translation>
  </message>
  <message>
    <source>Reopens the file in another encoding</source>
    <translation>以其他编码重新打开文件</translation>
  </message>
  <message>
    <source>Fine-tuning {0:.0%}</source>
    <translation>正在微调 {0:.0%}</translation>
  </message>
  <message>
    <source>{0} key saved</source>
    <translation>已省 {0} 键</translation>
  </message>
  <message>
    <source>{0:,} keys saved</source>
    <translation>已省 {0:,} 键</translation>
  </message>
  <message>
    <source>{0} word</source>
    <translation>{0} 字</translation>
  </message>
  <message>
    <source>{0:,} words</source>
    <translation>{0:,} 字</translation>
  </message>
  <message>
    <source>spelling</source>
    <translation>拼写</translation>
  </message>
  <message>
    <source>abbreviation</source>
    <translation>缩写</translation>
  </message>
  <message>
    <source>{0} empty</source>
    <translation>{0} 空</translation>
  </message>
  <message>
    <source>&amp;Hide “{0}”</source>
    <translation>屏蔽“{0}”(&amp;H)</translation>
  </message>
  <message>
    <source>Untitled</source>
    <translation>未命名</translation>
  </message>
  <message>
    <source>Document</source>
    <translation>文档</translation>
  </message>
  <message>
    <source>the document would reach {0} MB</source>
    <translation>文档将达到 {0} MB</translation>
  </message>
  <message>
    <source>Cannot paste that: {0}.</source>
    <translation>无法粘贴：{0}。</translation>
  </message>
  <message>
    <source>Tab takes the first suggestion, and F1 to F9 take the others. Esc hides them for one word. Help lists every key.</source>
    <translation>按 Tab 选用第一个候选词，按 F1 至 F9 选用其他候选词，按 Esc 暂时隐藏。“帮助”菜单列有全部按键。</translation>
  </message>
  <message>
    <source>NPLM Keyboard suggests words with a neural language model that runs on this computer. Nothing that you type leaves it.

The code is under the MIT licence, and the models under CC BY-SA 4.0.</source>
    <translation>NPLM Keyboard 用在本机运行的神经语言模型推荐词语。你输入的内容不会离开这台电脑。

代码采用 MIT 许可证，模型采用 CC BY-SA 4.0。</translation>
  </message>
  <message>
    <source>&amp;Got it</source>
    <translation>知道了(&amp;G)</translation>
  </message>
  <message>
    <source>{0} You can still write and save.</source>
    <translation>{0}你仍可以书写和保存。</translation>
  </message>
  <message>
    <source>The whole text was copied.</source>
    <translation>已复制全文。</translation>
  </message>
  <message>
    <source>Text files (*.txt *.md *.text);;All files (*)</source>
    <translation>文本文件 (*.txt *.md *.text);;所有文件 (*)</translation>
  </message>
  <message>
    <source>Open documents</source>
    <translation>打开的文档</translation>
  </message>
  <message>
    <source>Close document</source>
    <translation>关闭文档</translation>
  </message>
  <message>
    <source>{0} unsaved document</source>
    <translation>{0} 个未保存的文档</translation>
  </message>
  <message>
    <source>{0} unsaved documents</source>
    <translation>{0} 个未保存的文档</translation>
  </message>
  <message>
    <source>Recovered {0}. Save to keep, or close to discard.</source>
    <translation>已恢复 {0}。保存即可保留，关闭即可放弃。</translation>
  </message>
  <message>
    <source>Open</source>
    <translation>打开</translation>
  </message>
  <message>
    <source>Reopen {0} and lose the changes that are not saved?</source>
    <translation>要重新打开 {0} 并放弃未保存的更改吗？</translation>
  </message>
  <message>
    <source>&amp;Reopen</source>
    <translation>重新打开(&amp;R)</translation>
  </message>
  <message>
    <source>{0} is no longer on disk.</source>
    <translation>磁盘上已找不到 {0}。</translation>
  </message>
  <message>
    <source>{0} has been changed by another program.</source>
    <translation>{0} 已被其他程序修改。</translation>
  </message>
  <message>
    <source>Re&amp;load</source>
    <translation>重新载入(&amp;L)</translation>
  </message>
  <message>
    <source>&amp;Keep mine</source>
    <translation>保留我的版本(&amp;K)</translation>
  </message>
  <message>
    <source>{0} has been changed by another program. Replace those changes?</source>
    <translation>{0} 已被其他程序修改。要覆盖那些更改吗？</translation>
  </message>
  <message>
    <source>Untitled.txt</source>
    <translation>未命名.txt</translation>
  </message>
  <message>
    <source>Save As</source>
    <translation>另存为</translation>
  </message>
  <message>
    <source>{0} Save as UTF-8 instead?</source>
    <translation>{0}要改用 UTF-8 保存吗？</translation>
  </message>
  <message>
    <source>Save as &amp;UTF-8</source>
    <translation>以 UTF-8 保存(&amp;U)</translation>
  </message>
  <message>
    <source>{0} Your text is still here, and the file is as it was.</source>
    <translation>{0}你的文字还在，原文件也没有改动。</translation>
  </message>
  <message>
    <source>Save the changes to {0}?</source>
    <translation>要保存对 {0} 的更改吗？</translation>
  </message>
  <message>
    <source>&amp;Discard</source>
    <translation>不保存(&amp;D)</translation>
  </message>
  <message>
    <source>{0:.1f} to {1:.1f}</source>
    <translation>{0:.1f} → {1:.1f}</translation>
  </message>
  <message>
    <source>No checkpoint is in use, so there is nothing to roll back.</source>
    <translation>当前没有使用检查点，无需回退。</translation>
  </message>
  <message>
    <source>There is no checkpoint number {0}.</source>
    <translation>没有编号为 {0} 的检查点。</translation>
  </message>
  <message>
    <source>Cannot use the profile in {0}: {1}.</source>
    <translation>无法使用 {0} 中的个人数据：{1}。</translation>
  </message>
  <message>
    <source>The profile in {0} comes from a newer version and was left untouched; upgrade NPLM Keyboard to use it.</source>
    <translation>{0} 中的个人数据来自较新的版本，未作改动；请升级 NPLM Keyboard 后再使用。</translation>
  </message>
  <message>
    <source>The profile was damaged, so it was set aside as {0} and a new one begun.</source>
    <translation>个人数据已损坏，已另存为 {0}，并新建了一份。</translation>
  </message>
  <message>
    <source>Cannot export to {0}: it is inside the profile itself.</source>
    <translation>无法导出到 {0}：它位于个人数据文件夹内。</translation>
  </message>
  <message>
    <source>Cannot export to {0}: {1}.</source>
    <translation>无法导出到 {0}：{1}。</translation>
  </message>
  <message>
    <source>{0} comes from a newer version of NPLM Keyboard.</source>
    <translation>{0} 来自较新版本的 NPLM Keyboard。</translation>
  </message>
  <message>
    <source>{0} is not an exported profile, or is damaged.</source>
    <translation>{0} 不是导出的个人数据，或已损坏。</translation>
  </message>
  <message>
    <source>Cannot erase {0}: {1}.</source>
    <translation>无法清除 {0}：{1}。</translation>
  </message>
  <message>
    <source>Cannot save settings to {0}: {1}.</source>
    <translation>无法把设置保存到 {0}：{1}。</translation>
  </message>
  <message>
    <source>A profile holds up to {0:,} words; remove a source first.</source>
    <translation>个人数据最多容纳 {0:,} 字；请先移除一个来源。</translation>
  </message>
  <message>
    <source>There is no source number {0}.</source>
    <translation>没有编号为 {0} 的来源。</translation>
  </message>
  <message>
    <source>A Chinese word may have up to {0} characters.</source>
    <translation>一个中文词最多 {0} 个字。</translation>
  </message>
  <message>
    <source>“{0}” is not one word of letters and apostrophes.</source>
    <translation>“{0}”不是一个词：只能由汉字组成，或由字母和撇号组成。</translation>
  </message>
  <message>
    <source>An expansion needs from 1 to {0:,} characters.</source>
    <translation>完整内容须有 1 至 {0:,} 个字符。</translation>
  </message>
  <message>
    <source>There is no abbreviation “{0}”.</source>
    <translation>没有“{0}”这个缩写。</translation>
  </message>
  <message>
    <source>There is no model folder at {0}.</source>
    <translation>{0} 处没有模型文件夹。</translation>
  </message>
  <message>
    <source>The model in {0} is damaged ({1}); install or train it again.</source>
    <translation>{0} 中的模型已损坏（{1}）；请重新安装或训练。</translation>
  </message>
  <message>
    <source>Cannot read {0} of the model in {1}: {2}.</source>
    <translation>无法读取 {1} 中模型的 {0}：{2}。</translation>
  </message>
  <message>
    <source>The model in {0} has format {1} and this version reads {2}; upgrade NPLM Keyboard to use it.</source>
    <translation>{0} 中的模型为第 {1} 版格式，本程序只能读取第 {2} 版；请升级 NPLM Keyboard。</translation>
  </message>
  <message>
    <source>The fine-tuned checkpoint is damaged; roll back or fine-tune again.</source>
    <translation>微调的检查点已损坏；请回退或重新微调。</translation>
  </message>
  <message>
    <source>perplexity on your held-out text went from {0:.1f} to {1:.1f}</source>
    <translation>留出文本的困惑度从 {0:.1f} 变为 {1:.1f}</translation>
  </message>
  <message>
    <source>Kept: {0}.</source>
    <translation>已保留：{0}。</translation>
  </message>
  <message>
    <source>There is too little text to fine-tune on: {0:,} words in {1:,} sentences, and it takes {2:,} words in about 100.</source>
    <translation>文字太少，无法微调：现有 {1:,} 句、{0:,} 字，需要约 100 句、{2:,} 字。</translation>
  </message>
  <message>
    <source>Not kept, as it was no better: {0}.</source>
    <translation>效果没有提升，未保留：{0}。</translation>
  </message>
  <message>
    <source>Not kept, as it lost too much of the general language.</source>
    <translation>通用语言能力下降过多，未保留。</translation>
  </message>
  <message>
    <source>Not kept, as text was removed from the profile meanwhile.</source>
    <translation>微调期间有文字被删除，未保留。</translation>
  </message>
  <message>
    <source>Only a neural model of words can be fine-tuned.</source>
    <translation>只有以词为单位的神经模型才能微调。</translation>
  </message>
  <message>
    <source>Fine-tuning was cancelled; nothing has changed.</source>
    <translation>微调已取消，没有任何改动。</translation>
  </message>
  <message>
    <source>Fine-tuning was stopped before it finished; nothing has changed.</source>
    <translation>微调中途停止，没有任何改动。</translation>
  </message>
  <message>
    <source>It is not an ordinary file</source>
    <translation>它不是普通文件</translation>
  </message>
  <message>
    <source>The file is read-only</source>
    <translation>文件为只读</translation>
  </message>
  <message>
    <source>Chinese</source>
    <translation>中文</translation>
  </message>
  <message>
    <source>English</source>
    <translation>英文</translation>
  </message>
</context>
</TS>
